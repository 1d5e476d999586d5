import { buildSchema, graphql } from "../node_modules/graphql/index.mjs";

const schema = buildSchema(`
  type Book { title: String!, year: Int! }
  type Query { "Every book on the shelf." books: [Book!]! }
`);

export default ({ route, state }) => {
  route("POST /graphql", async (request) => {
    const { query, variables } = await request.json();
    return Response.json(await graphql({ schema, source: query, rootValue: state, variableValues: variables }));
  });
};
