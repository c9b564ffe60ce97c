// A browser never sends a link's fragment, so it is added here to the address that signing in comes back to.
import { find } from "./dom.js";

const link = find("#with-github", HTMLAnchorElement), start = new URL(link.href), onward = start.searchParams.get("returnTo");

function carryFragment() {
  const longest = 1000; // the service refuses a return address that is long, has a backslash, or has a % that starts no escape
  const fragment = location.hash.replaceAll("\\", "%5C").replace(/%(?![\da-f]{2})/gi, "%25");
  start.searchParams.set("returnTo", onward + (fragment.length <= longest ? fragment : ""));
  link.href = start.href;
}
carryFragment();
addEventListener("hashchange", carryFragment);
