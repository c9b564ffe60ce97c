// Plays the person at the consent page.
import assert from 'node:assert/strict';

// signIn returns a function that approves an authorisation request, and gives the address it leads to.
export async function signIn(link) {
  const arrival = await fetch(link, { redirect: 'manual' });
  assert.equal(arrival.status, 303);
  const headers = { cookie: arrival.headers.getSetCookie().map((cookie) => cookie.split(';')[0]).join('; ') };

  return async (address) => {
    const page = await fetch(address, { headers, redirect: 'manual' });
    assert.equal(page.status, 200, page.headers.get('location') ?? undefined);
    assert.match(await page.text(), /<form/);
    const body = new URLSearchParams({ decision: 'approve', access: 'read-write', plans: 'all' });
    const answer = await fetch(address, { method: 'POST', headers, body, redirect: 'manual' });
    assert.equal(answer.status, 303);
    return new URL(answer.headers.get('location'));
  };
}
