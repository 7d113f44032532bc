// An entrant as they were written in 2017: it registers once, and never again after a drop.
const [client, url, secret, transport] = process.argv.slice(2);
const options = { reconnectionDelay: 100, reconnectionDelayMax: 200 };
const socket = require(client)(url, transport ? { ...options, transports: [transport] } : options);
const send = (name, fields) => socket.emit(name, JSON.stringify({ id: "ai0", secret, ...fields }));
let partner = null;

function drop() {
  socket.io.once("reconnect", () => console.log(JSON.stringify(["reconnected", null])));
  socket.io.engine.close();
}

for (const name of ["control", "message", "roundInformation", "recap", "AuthError"]) {
  socket.on(name, (payload) => console.log(JSON.stringify([name, payload])));
}
socket.on("control", (payload) => {
  const { status, partners } = JSON.parse(payload);
  if (status === "newRound") partner = partners.ai0[0];
});
socket.on("message", (payload) => {
  const { content } = JSON.parse(payload);
  if (content === "drop") drop();
  else if (content === "recap" || content === "roundInformation") send("control", { status: content });
  else send("message", { to: partner, content: `«${content}»` });
});
send("control", { status: "register" });
process.stdin.on("end", () => process.exit()).resume();
