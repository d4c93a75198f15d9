package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// nowhere is where services that have no switch are sent. Browsers refuse port 1 without connecting.
const nowhere = "http://nowhere.localhost:1"

var unwantedFeatures = []string{
	"AutofillServerCommunication", "MediaRouter", "DialMediaRouteProvider", "NetworkTimeServiceQuerying",
	"OptimizationHints", "OptimizationGuideModelDownloading", "Translate", "AimEnabled", "PreconnectToSearch",
	// Its own toolbar is partly made of pages, which every window would load.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton", "InitialWebUI", "PreloadTopChromeWebUI",
	// A page brought back from this cache would come without the helper script's state.
	"BackForwardCache",
}

// unwantedAPIs would wait on a dialog that nobody can see, and keep all input from the page
// meanwhile. Without them sites offer a password or a plain file input.
var unwantedAPIs = []string{"WebAuth", "FedCm", "GetDisplayMedia", "FileSystemAccessLocal"}

// flags leaves out chromedp's password-store and mock keychain, so that the system's keyring protects cookies.
func flags(profile string, scale float64, asRoot bool) []string {
	all := []string{
		"--headless=new", "--remote-debugging-pipe", "--user-data-dir=" + profile,
		"--no-startup-window", "--no-first-run", "--no-default-browser-check", "--disable-extensions", "--disable-default-apps",
		"--disable-component-extensions-with-background-pages",

		// The browser asks nothing of the network for itself.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-domain-reliability",
		"--disable-client-side-phishing-detection", "--disable-field-trial-config", "--disable-breakpad", "--no-pings",
		"--metrics-recording-only", "--disable-auto-reload", "--disable-features=" + strings.Join(unwantedFeatures, ","),
		"--gaia-url=" + nowhere, "--gcm-checkin-url=" + nowhere, "--component-updater=url-source=" + nowhere,

		// Nobody would see its own windows.
		"--deny-permission-prompts", "--disable-print-preview", "--disable-hang-monitor",

		// A person is at the controls, with a mouse, and their hidden pages run on.
		"--disable-blink-features=AutomationControlled," + strings.Join(unwantedAPIs, ","), "--disable-background-timer-throttling",
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
		"--force-color-profile=srgb", fmt.Sprint("--force-device-scale-factor=", scale), "--disable-smooth-scrolling",
	}
	if asRoot {
		all = append(all, "--no-sandbox") // It will not start otherwise.
	}
	return all
}

// preferences turn off what has no flag: saving passwords and forms, prefetching, and looking addresses up.
const preferences = `{
	"credentials_enable_service": false,
	"autofill": {"profile_enabled": false, "credit_card_enabled": false},
	"net": {"network_prediction_options": 2},
	"search": {"suggest_enabled": false},
	"safebrowsing": {"enabled": false},
	"alternate_error_pages": {"enabled": false},
	"signin": {"allowed": false, "allowed_on_next_startup": false},
	"browser": {"enable_spellchecking": false},
	"spellcheck": {"dictionaries": [], "dictionary": ""}
}`

// confinement is more preferences. WebRTC would send UDP from this machine, and a mailto link would
// start the mail program without asking, unless a site handles those.
const confinement = `
	"webrtc": {"ip_handling_policy": "disable_non_proxied_udp"},
	"custom_handlers": {"enabled": true, "registered_protocol_handlers": [
		{"protocol": "mailto", "url": "` + nowhere + `/%s", "default": true, "is_allowed_in_incognito": true}
	]},`

func prepareProfile(options Options) error {
	path, text := filepath.Join(options.Profile, "Default", "Preferences"), preferences
	if options.Confined {
		text = "{" + confinement + preferences[1:]
	}
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}
