// Runs each outside client against the service at GROUNDPLAN_URL.
import { signIn } from './browser.mjs';
import { checkAuthorization, checkServer } from './conformance.mjs';
import { checkInspector } from './inspector.mjs';
import { checkSDK } from './sdk.mjs';

const { GROUNDPLAN_URL: url, GROUNDPLAN_KEY: key, SIGN_IN_LINK: link } = process.env;
const approve = await signIn(link);

function report(failure) {
  console.error('FAIL', failure);
  process.exitCode = 1;
}

// This one is alone, so that nothing takes its callback's port before it listens.
await checkAuthorization(url, approve).catch(report);
await Promise.all([checkSDK(url, approve), checkInspector(url, key), checkServer(url, key)].map((check) => check.catch(report)));
