// Package config reads the service's settings from the environment and checks them.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/groundplan/groundplan/internal/account/signin"
	"github.com/groundplan/groundplan/internal/adapter/github"
	"github.com/groundplan/groundplan/internal/repo/redact"
)

// Config is every setting. docs/configuration.md describes them, and a test holds it to this list.
type Config struct {
	DatabaseURL string `env:"DATABASE_URL"`
	PostgresBin string `env:"GROUNDPLAN_POSTGRES_BIN"`
	DataDir     string `env:"GROUNDPLAN_DATA_DIR"`
	SecretKeys  string `env:"GROUNDPLAN_SECRET_KEYS"`

	DatabaseDirectURL string        `env:"GROUNDPLAN_DATABASE_DIRECT_URL"`
	DatabaseWait      time.Duration `env:"GROUNDPLAN_DATABASE_WAIT" envDefault:"1m" zero:"ok"`

	Listen    string     `env:"GROUNDPLAN_LISTEN" envDefault:"127.0.0.1:8080"`
	PublicURL string     `env:"GROUNDPLAN_PUBLIC_URL"`
	Downloads string     `env:"GROUNDPLAN_DOWNLOADS"`
	LogLevel  slog.Level `env:"GROUNDPLAN_LOG_LEVEL" envDefault:"info"`

	GitHubURL       string        `env:"GROUNDPLAN_GITHUB_URL" envDefault:"https://github.com"`
	GitHubMCPURL    string        `env:"GROUNDPLAN_GITHUB_MCP_URL"`
	GitHubTimeout   time.Duration `env:"GROUNDPLAN_GITHUB_TIMEOUT" envDefault:"12s"`
	GitHubRateLimit int           `env:"GROUNDPLAN_GITHUB_RATE_LIMIT" envDefault:"800" zero:"ok"`

	GitHubClientID       string `env:"GROUNDPLAN_GITHUB_CLIENT_ID"`
	GitHubClientSecret   string `env:"GROUNDPLAN_GITHUB_CLIENT_SECRET"`
	GitHubWebhookSecret  string `env:"GROUNDPLAN_GITHUB_WEBHOOK_SECRET"`
	GitHubAppSlug        string `env:"GROUNDPLAN_GITHUB_APP_SLUG"`
	AllowedUsers         List   `env:"GROUNDPLAN_ALLOWED_USERS"`
	AllowedOrganizations List   `env:"GROUNDPLAN_ALLOWED_ORGS"`

	WebhooksPrivate Switch `env:"GROUNDPLAN_WEBHOOKS_PRIVATE" envDefault:"off"`
	WebhooksProxy   Proxy  `env:"GROUNDPLAN_WEBHOOKS_PROXY"`

	AllowedOrigins List   `env:"GROUNDPLAN_ALLOWED_ORIGINS"`
	OIDCIssuer     string `env:"GROUNDPLAN_OIDC_ISSUER"`
	OIDCAudience   string `env:"GROUNDPLAN_OIDC_AUDIENCE"`

	Snapshots        Switch        `env:"GROUNDPLAN_SNAPSHOTS" envDefault:"on"`
	SnapshotHistory  Switch        `env:"GROUNDPLAN_SNAPSHOT_HISTORY" envDefault:"on"`
	SnapshotDisk     Size          `env:"GROUNDPLAN_SNAPSHOT_DISK" envDefault:"20GiB"`
	SnapshotMemory   Size          `env:"GROUNDPLAN_SNAPSHOT_MEMORY" envDefault:"1GiB"`
	SnapshotMaxFiles int           `env:"GROUNDPLAN_SNAPSHOT_MAX_FILES" envDefault:"500000"`
	SnapshotMaxSize  Size          `env:"GROUNDPLAN_SNAPSHOT_MAX_SIZE" envDefault:"4GiB"`
	SnapshotWait     time.Duration `env:"GROUNDPLAN_SNAPSHOT_WAIT" envDefault:"20s"`
	SearchTime       time.Duration `env:"GROUNDPLAN_SEARCH_TIME" envDefault:"10s"`

	Model              string        `env:"GROUNDPLAN_MODEL"`
	ModelURL           string        `env:"GROUNDPLAN_MODEL_URL"`
	ModelKey           string        `env:"GROUNDPLAN_MODEL_KEY"`
	ModelAPI           string        `env:"GROUNDPLAN_MODEL_API"`
	ModelHeaders       string        `env:"GROUNDPLAN_MODEL_HEADERS"`
	ModelEffort        string        `env:"GROUNDPLAN_MODEL_EFFORT"`
	AnthropicKey       string        `env:"ANTHROPIC_API_KEY"`
	OpenAIKey          string        `env:"OPENAI_API_KEY"`
	ModelContextTokens int           `env:"GROUNDPLAN_MODEL_CONTEXT_TOKENS" envDefault:"150000"`
	ModelOutputTokens  int           `env:"GROUNDPLAN_MODEL_OUTPUT_TOKENS" envDefault:"64000"`
	ModelStall         time.Duration `env:"GROUNDPLAN_MODEL_STALL" envDefault:"10m"`
	Instructions       string        `env:"GROUNDPLAN_INSTRUCTIONS"`
	TurnSteps          int           `env:"GROUNDPLAN_TURN_STEPS" envDefault:"50"`
	TurnTime           time.Duration `env:"GROUNDPLAN_TURN_TIME" envDefault:"40m"`
	TurnTokens         int           `env:"GROUNDPLAN_TURN_TOKENS" envDefault:"5000000"`
	DailyTokens        int64         `env:"GROUNDPLAN_DAILY_TOKENS" envDefault:"50000000"`
	TurnsPerAccount    int           `env:"GROUNDPLAN_TURNS_PER_ACCOUNT" envDefault:"10"`
	TurnLease          time.Duration `env:"GROUNDPLAN_TURN_LEASE" envDefault:"8s"`

	OAuthRefreshGrace  time.Duration `env:"GROUNDPLAN_OAUTH_REFRESH_GRACE" envDefault:"0s" zero:"ok"`
	OAuthMetadataFetch Switch        `env:"GROUNDPLAN_OAUTH_METADATA_FETCH" envDefault:"on"`
	OAuthMetadataProxy Proxy         `env:"GROUNDPLAN_OAUTH_METADATA_PROXY"`

	RateLimit         int      `env:"GROUNDPLAN_RATE_LIMIT" envDefault:"1200" zero:"ok"`
	AddressRateLimit  int      `env:"GROUNDPLAN_ADDRESS_RATE_LIMIT" envDefault:"1200" zero:"ok"`
	TrustedProxies    Networks `env:"GROUNDPLAN_TRUSTED_PROXIES"`
	StoragePerAccount Size     `env:"GROUNDPLAN_STORAGE_PER_ACCOUNT" envDefault:"10GiB"`
	PlansPerAccount   int      `env:"GROUNDPLAN_PLANS_PER_ACCOUNT" envDefault:"10000"`

	Retention     Period        `env:"GROUNDPLAN_RETENTION" envDefault:"90d" zero:"ok"`
	DrainDelay    time.Duration `env:"GROUNDPLAN_DRAIN_DELAY" envDefault:"0s" zero:"ok"`
	MetricsListen string        `env:"GROUNDPLAN_METRICS_LISTEN"`
	CollectorURL  string        `env:"OTEL_EXPORTER_OTLP_ENDPOINT"`
	TracesURL     string        `env:"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"`

	Checkouts Checkouts         `env:"GROUNDPLAN_CHECKOUTS"`
	Redaction redact.Strictness `env:"GROUNDPLAN_REDACTION" envDefault:"standard"`
}

// forms word what is expected of the types whose own errors do not.
var forms = map[reflect.Type]string{
	reflect.TypeFor[int]():           "a whole number in digits alone, such as 1200",
	reflect.TypeFor[int64]():         "a whole number in digits alone, such as 50000000",
	reflect.TypeFor[time.Duration](): "a time with its unit, such as 5s or 2m",
	reflect.TypeFor[slog.Level]():    "debug, info, warn or error",
}

// Load reads settings from KEY=VALUE pairs, such as os.Environ returns. Spaces and a pair of quotes
// around a value are dropped, since env files leave them in; an empty value is unset.
func Load(environ []string) (Config, error) {
	values := env.ToMap(environ)
	for name, value := range values {
		value = strings.TrimSpace(value)
		if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
			value = value[1 : len(value)-1]
		}
		values[name] = value
	}
	config, err := env.ParseAsWithOptions[Config](env.Options{Environment: values})
	if malformed, ok := errors.AsType[env.ParseError](err); ok {
		field, _ := reflect.TypeFor[Config]().FieldByName(malformed.Name)
		if form, plain := forms[field.Type]; plain {
			return config, fmt.Errorf("%s must be %s", field.Tag.Get("env"), form)
		}
		return config, fmt.Errorf("%s: %w", field.Tag.Get("env"), malformed.Err)
	}
	if err != nil {
		return config, err
	}
	if config.DataDir == "" {
		config.DataDir = defaultDataDir(values["XDG_DATA_HOME"])
	}
	return config, config.check()
}

// checkListen completes a port alone to a loopback address.
func checkListen(setting string, address *string) error {
	if *address == "" {
		return nil
	}
	if !strings.Contains(*address, ":") {
		*address = "127.0.0.1:" + *address
	}
	_, port, _ := net.SplitHostPort(*address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("%s must be HOST:PORT or a port, without http://", setting)
	}
	return nil
}

// checkTraces works TracesURL out, as OpenTelemetry specifies.
func (c *Config) checkTraces() error {
	setting := "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
	if c.TracesURL == "" && c.CollectorURL != "" {
		setting, c.TracesURL = "OTEL_EXPORTER_OTLP_ENDPOINT", strings.TrimRight(c.CollectorURL, "/")+"/v1/traces"
	}
	if parsed, err := url.Parse(c.TracesURL); c.TracesURL != "" &&
		(err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fmt.Errorf("%s must be an address that takes OTLP over HTTP, such as http://127.0.0.1:4318", setting)
	}
	return nil
}

// checkAllowLists refuses what looks like a pattern, and would match nobody.
func (c *Config) checkAllowLists() error {
	hasStar := func(name string) bool { return strings.Contains(name, signin.Everyone) }
	if slices.ContainsFunc(c.AllowedUsers, func(name string) bool { return name != signin.Everyone && hasStar(name) }) {
		return errors.New("GROUNDPLAN_ALLOWED_USERS takes logins, ids as id:12345, or * alone for anyone; it takes no patterns")
	}
	if slices.ContainsFunc(c.AllowedOrganizations, hasStar) {
		return errors.New("GROUNDPLAN_ALLOWED_ORGS takes no patterns; to let anyone in, set GROUNDPLAN_ALLOWED_USERS=*")
	}
	return nil
}

func (c *Config) check() error {
	if err := cmp.Or(checkListen("GROUNDPLAN_LISTEN", &c.Listen),
		checkListen("GROUNDPLAN_METRICS_LISTEN", &c.MetricsListen), c.checkTraces()); err != nil {
		return err
	}
	if c.Redaction != redact.Standard && c.Redaction != redact.Strict {
		return errors.New("GROUNDPLAN_REDACTION must be standard or strict")
	}
	for field, value := range reflect.ValueOf(*c).Fields() {
		switch mayBeZero := field.Tag.Get("zero") == "ok"; {
		case !value.CanInt() || field.Name == "LogLevel":
		case mayBeZero && value.Int() < 0:
			return fmt.Errorf("%s must not be negative", field.Tag.Get("env"))
		case !mayBeZero && value.Int() <= 0:
			return fmt.Errorf("%s must be more than 0", field.Tag.Get("env"))
		}
	}
	if (c.GitHubClientID == "") != (c.GitHubClientSecret == "") {
		return errors.New("GROUNDPLAN_GITHUB_CLIENT_ID and GROUNDPLAN_GITHUB_CLIENT_SECRET must be set together")
	}
	if err := c.checkAllowLists(); err != nil {
		return err
	}
	if (c.OIDCIssuer == "") != (c.OIDCAudience == "") {
		return errors.New("GROUNDPLAN_OIDC_ISSUER and GROUNDPLAN_OIDC_AUDIENCE must be set together")
	}
	if c.OIDCIssuer != "" {
		if issuer, err := github.ParseSecureURL(c.OIDCIssuer); err != nil || issuer.String() != c.OIDCIssuer {
			return errors.New("GROUNDPLAN_OIDC_ISSUER must be the https:// address that its tokens have in iss")
		}
	}
	for i, text := range c.AllowedOrigins {
		var err error
		if c.AllowedOrigins[i], err = ParseOrigin(text); err != nil {
			return fmt.Errorf("GROUNDPLAN_ALLOWED_ORIGINS: %s: %w", text, err)
		}
	}
	if c.TurnSteps > 250 || c.TurnLease < time.Second {
		return errors.New("GROUNDPLAN_TURN_STEPS must be at most 250, and GROUNDPLAN_TURN_LEASE at least 1s")
	}
	if c.PublicURL != "" {
		origin, err := ParseOrigin(c.PublicURL)
		if err != nil {
			return fmt.Errorf("GROUNDPLAN_PUBLIC_URL: %w", err)
		}
		c.PublicURL = origin
	}
	return nil
}

func defaultDataDir(xdgDataHome string) string {
	home, err := os.UserHomeDir()
	switch {
	case filepath.IsAbs(xdgDataHome):
		return filepath.Join(xdgDataHome, "groundplan")
	case err != nil:
		return "groundplan-data"
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "groundplan")
	}
	return filepath.Join(home, ".local", "share", "groundplan")
}
