# A project with its client already built, so that every shard tests the same dist. From the project's top:
#   docker build -f project.Dockerfile -t my-app-backlot .
FROM backlot
COPY . .
RUN npm ci && backlot build
