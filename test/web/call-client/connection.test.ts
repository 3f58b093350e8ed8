import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { type WebSocket, WebSocketServer } from "ws";
import { openConnection } from "../../../web/call-client/connection.ts";
import { waitUntil } from "../../support/wait-until.ts";

async function setUpConnection() {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const sockets: { socket: WebSocket; path?: string; received: unknown[] }[] = [];
  server.on("connection", (socket, request) => {
    const received: unknown[] = [];
    sockets.push({ socket, path: request.url, received });
    socket.on("message", (data, isBinary) => received.push(isBinary ? "audio" : JSON.parse(String(data))));
  });
  const listeners = { onMessage: vi.fn(), onAudio: vi.fn(), onDropped: vi.fn(), onLost: vi.fn() };
  const connection = openConnection(`ws://127.0.0.1:${(server.address() as AddressInfo).port}/call?token=t`, listeners);
  onTestFinished(() => {
    connection.hangUp();
    server.close();
  });
  async function acceptConnection(index: number) {
    const serverConnection = await waitUntil(() => sockets[index]);
    serverConnection.socket.send(JSON.stringify({ type: "ready", callId: "c", audio: true }));
    await waitUntil(() => listeners.onMessage.mock.calls.length > index);
    return serverConnection;
  }
  return { connection, sockets, listeners, acceptConnection };
}

test("reconnects to the same URL, sends queued text and discards stale audio and marks", async () => {
  const { connection, listeners, acceptConnection } = await setUpConnection();
  (await acceptConnection(0)).socket.terminate();
  await waitUntil(() => listeners.onDropped.mock.calls.length);
  connection.send(new ArrayBuffer(960));
  connection.send({ type: "mark", name: "old" });
  connection.send({ type: "text", text: "Tuesday" });
  const secondConnection = await acceptConnection(1);
  connection.send(new ArrayBuffer(960));
  await waitUntil(() => secondConnection.received.length === 2);
  expect(secondConnection).toMatchObject({
    path: "/call?token=t",
    received: [{ type: "text", text: "Tuesday" }, "audio"],
  });
});

test('does not reconnect after an "ended" message', async () => {
  const { listeners, acceptConnection } = await setUpConnection();
  const { socket } = await acceptConnection(0);
  socket.send(JSON.stringify({ type: "ended" }));
  await once(socket, "close");
  expect(listeners.onMessage).toHaveBeenLastCalledWith({ type: "ended" });
  expect(listeners.onDropped).not.toHaveBeenCalled();
});

test('sends "hangup" when hangUp is called before the socket opens', async () => {
  const { connection, sockets } = await setUpConnection();
  connection.hangUp();
  expect(await waitUntil(() => sockets[0]?.received[0])).toEqual({ type: "hangup" });
});
