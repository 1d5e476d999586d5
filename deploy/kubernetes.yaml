# Four shards as an Indexed Job, and the Job that merges them. docs/ci.md has the commands.
# `my-app-backlot` is an image made from deploy/project.Dockerfile.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: backlot-evidence
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: backlot-shards
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A shard that fails is not run again, and does not stop the others.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: shard
          image: my-app-backlot
          # `args` keeps the image's entry point. Kubernetes turns $$ into $.
          args:
            - sh
            - -c
            - index=$$((JOB_COMPLETION_INDEX + 1)); exec backlot run --shard "$$index/$$SHARDS" --evidence "$$OUT/shards/$$index"
          env:
            - {name: SHARDS, value: "4"} # as many as `completions`
            - {name: OUT, value: /evidence}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 4Gi}
          volumeMounts:
            - {name: evidence, mountPath: /evidence}
      volumes:
        - name: evidence
          persistentVolumeClaim: {claimName: backlot-evidence}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: backlot-merge
spec:
  # Resumed once the shards have ended.
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: merge
          image: my-app-backlot
          args: [sh, -c, exec backlot merge "$$OUT/shards" --evidence "$$OUT/merged"]
          env:
            - {name: OUT, value: /evidence}
          volumeMounts:
            - {name: evidence, mountPath: /evidence}
      volumes:
        - name: evidence
          persistentVolumeClaim: {claimName: backlot-evidence}
