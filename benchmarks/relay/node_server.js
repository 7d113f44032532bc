// The peer `node_socketio`: rooms and nothing else. It saves no keys.
const { createServer } = require("node:http");
const { Server } = require("socket.io");

const http = createServer().listen(Number(process.argv.at(-1)), "127.0.0.1");
const server = new Server(http, { serveClient: false });

server.on("connection", (socket) => {
  const { room } = socket.handshake.auth;
  socket.join(room);
  socket.on("key", (data) => socket.to(room).emit("key", data));
});
