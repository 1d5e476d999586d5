# The package's own page asks for these two hosts. The session answers for both.
state:
  pets: [{id: 1, name: Rex}]
routes:
  GET https://petstore.swagger.io/v2/swagger.json: {file: openapi.json}
  GET https://validator.swagger.io/validator:
    text: <svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>
    headers: {content-type: image/svg+xml}
  https://pets.example.test/pets: {collection: /pets}
