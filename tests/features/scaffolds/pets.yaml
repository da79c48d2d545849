openapi: 3.0.3
info: {title: Pets, version: "1"}
paths:
  /pets:
    get:
      operationId: listPets
      summary: "All {{pets}} ${body}\n- from: 'timer:x'"
      responses:
        200:
          description: The pets
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
    post:
      operationId: "no"
      responses:
        201: {description: Added}
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}, example: 7}
    get:
      responses:
        200:
          description: A pet
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
components:
  schemas:
    Pet:
      type: object
      properties:
        name: {type: string, example: Rex}
        born: {type: string, format: date}
        mother: {$ref: "#/components/schemas/Pet"}
