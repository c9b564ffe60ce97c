// Suggests the branches and the open pull requests of the form's repository. Any other can be typed.
import { find } from "./dom.js";
import { request } from "./requests.js";

const field = find("#base", HTMLInputElement), suggestions = find("#bases", HTMLDataListElement);
let suggestedFor = "";

async function suggest() {
  const repository = String(new FormData(field.form ?? undefined).get("repository") ?? "");
  if (repository === suggestedFor) return;
  suggestedFor = repository;
  suggestions.replaceChildren();
  const answer = await request(`/api/github/bases?${new URLSearchParams({ repository })}`).catch(() => null);
  if (repository !== suggestedFor) return;
  if (!answer?.response.ok) { // starting the plan says why
    suggestedFor = "";
    return;
  }
  /** @type {{defaultBranch: string, branches: string[], pulls: {number: number, branch: string}[]}} */
  const { defaultBranch, branches, pulls } = JSON.parse(answer.text);
  suggestions.append(
    new Option("The default branch", defaultBranch),
    ...pulls.map(({ number, branch }) => new Option(`Pull request from ${branch}`, `#${number}`)),
    ...branches.filter((name) => name !== defaultBranch).map((name) => new Option("", name)),
  );
}

field.addEventListener("focus", suggest);
field.form?.addEventListener("repository-picked", suggest);
