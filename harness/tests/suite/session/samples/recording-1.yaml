# Written by `backlot record`, which replaces this file only while it is unedited: 6200f9dc6ea30e2c
version: 1
now: "2026-03-02T09:00:00Z"
routes:
  GET /api/job:
    sequence:
      - json:
          log: login with scrubbed-1 by user in /home/user/acme for Example
          nextPageToken: page-2-of-3
          zip: "007"
      - {json: {done: true}}
  POST https://gql.example.test/graphql:
    - {match: {operation: User, variables: {id: 1}}, json: {data: Ada}}
    - {match: {operation: User, variables: {id: 2}}, json: {data: Grace}}
    - {match: {operation: User}, json: {data: Ada}}
  GET /api/events: {stream: [{after: 1.5s, id: "1", data: {token: Hello}}]}
  /ws: {socket: {"on": [{match: {type: auth}, after: 2s, send: welcome scrubbed-3}]}}
