// A report of abuse names its game. That is the latest, until the person has begun to write.
import { recall, remember } from "./storage.js";

const games = document.getElementById("reported-game");
const text = document.getElementById("report");

// The page's other buttons load it anew, which a half-written report must outlast.
let draft = games && recall("report");
if (draft?.text) text.value = draft.text;
else draft = null;

games?.form.addEventListener("input", () => remember("report", (draft = { game: games.value, text: text.value })));
addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (!defaultPrevented && ["report", "withdraw"].includes(submitter?.value)) remember("report", null);
});

export function offerGames({ round }) {
  while (games && games.length < round) {
    const game = String(games.length + 1);
    games.add(new Option(`Game ${game}`, game, false, !draft || draft.game === game));
  }
}
