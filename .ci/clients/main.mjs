// Runs each outside client against the service at GROUNDPLAN_URL.
import { signIn } from './browser.mjs';
import { checkAuthorization, checkServer } from './conformance.mjs';
import { checkInspector } from './inspector.mjs';
import { checkSDK } from './sdk.mjs';

const { GROUNDPLAN_URL: url, GROUNDPLAN_KEY: key, SIGN_IN_LINK: link } = process.env;
const approve = await signIn(link);

const outcomes = await Promise.allSettled([
  checkSDK(url, approve),
  checkInspector(url, key),
  checkServer(url, key),
  checkAuthorization(url, approve),
]);
for (const { reason } of outcomes.filter(({ status }) => status === 'rejected')) {
  console.error('FAIL', reason);
  process.exitCode = 1;
}
