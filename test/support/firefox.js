// A stock Firefox, driven over WebDriver BiDi.
import { join } from 'node:path';
import { installProgram } from './conda.js';

/** Disables the background connections that Playwright's own profile leaves enabled. */
const FIREFOX_PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.auto': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.safebrowsing.provider.mozilla.updateURL': '',
  'browser.topsites.contile.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'messaging-system.rsexperimentloader.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.server': '',
  'toolkit.telemetry.unified': false,
};

/** conda-forge's Firefox does not declare the libraries that it links to. */
const PACKAGES = ['firefox', 'gtk3', 'alsa-lib', 'dbus', 'xorg-libxcursor'];

/** Returns the path of conda-forge's Firefox, and installs it on first use. */
export const ensureFirefox = () => installProgram('firefox-gtk', PACKAGES, 'firefox');

export async function launchFirefox() {
  // From 1.65, playwright-core opens each page with `emulation.setMediaFeaturesOverride`, which Firefox 157 lacks.
  const { firefox } = await import('playwright-firefox-core');
  const executablePath = ensureFirefox();
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath,
    firefoxUserPrefs: FIREFOX_PREFERENCES,
    env: {
      ...process.env,
      LD_LIBRARY_PATH: join(executablePath, '../../lib'),
      // A release build ignores `services.settings.server` without this variable.
      MOZ_REMOTE_SETTINGS_DEVTOOLS: '1',
    },
  });
}

/** Makes the media query of `theme.ts` match, since Firefox ignores Playwright's `colorScheme`. */
export const emulateDarkScheme = (page) =>
  page.addInitScript(() => {
    const matchOriginal = matchMedia.bind(globalThis);
    globalThis.matchMedia = (query) => matchOriginal(query === '(prefers-color-scheme: dark)' ? 'all' : query);
  });
