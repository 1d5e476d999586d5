import { QueryClient, useQuery } from "@tanstack/react-query";

const client = new QueryClient();
client.mount();

async function fetchStock() {
  const reply = await fetch("/api/stock");
  if (!reply.ok) throw new Error(reply.statusText);
  return reply.json();
}

export default function Stock() {
  const stock = useQuery({ queryKey: ["stock"], queryFn: fetchStock, refetchInterval: 60_000 }, client);
  return <p>{stock.isSuccess ? `${stock.data} in stock` : `${stock.status}, ${stock.fetchStatus}`}</p>;
}
