package config_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/groundplan/groundplan/internal/config"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestEverySettingIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[config.Config]()) {
		if name := field.Tag.Get("env"); name != "" && !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("%s is not in docs/configuration.md", name)
		}
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	got, err := config.Load([]string{"GROUNDPLAN_LISTEN= 9000\r", `GROUNDPLAN_PUBLIC_URL="https://Plans.example.com:443/"`, "GROUNDPLAN_GITHUB_URL="})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, "settings", []string{got.Listen, got.PublicURL, got.GitHubURL}, []string{"127.0.0.1:9000", "https://plans.example.com", "https://github.com"})
	for text, hours := range map[string]time.Duration{"30d": 720, "30 Days": 720, "36h": 36, "0": 0} {
		got, err := config.Load([]string{"GROUNDPLAN_RETENTION=" + text})
		testkit.Equal(t, "error", err, nil)
		testkit.Equal(t, text, time.Duration(got.Retention), hours*time.Hour)
	}
}

func TestBadValueNamesItsSetting(t *testing.T) {
	for _, name := range []string{"GROUNDPLAN_LISTEN", "GROUNDPLAN_PUBLIC_URL", "GROUNDPLAN_LOG_LEVEL", "GROUNDPLAN_GITHUB_TIMEOUT", "GROUNDPLAN_REDACTION"} {
		_, err := config.Load([]string{name + "=nonsense"})
		testkit.Contains(t, fmt.Sprint(err), name)
	}
	for _, setting := range []string{
		"GROUNDPLAN_ALLOWED_USERS=acme-*", "GROUNDPLAN_ALLOWED_ORGS=*",
		"GROUNDPLAN_ALLOWED_USERS=,", "GROUNDPLAN_LISTEN=99999", "GROUNDPLAN_METRICS_LISTEN=localhost:", "GROUNDPLAN_RATE_LIMIT=-1",
		"GROUNDPLAN_OAUTH_METADATA_PROXY=ftp://proxy.test", "GROUNDPLAN_OAUTH_METADATA_FETCH=maybe", "GROUNDPLAN_GITHUB_RATE_LIMIT=-1",
		"GROUNDPLAN_RETENTION=3m", "GROUNDPLAN_RETENTION=90", "GROUNDPLAN_RETENTION=-1h", "OTEL_EXPORTER_OTLP_ENDPOINT=collector:4318",
	} {
		name, _, _ := strings.Cut(setting, "=")
		_, err := config.Load([]string{setting})
		testkit.Contains(t, fmt.Sprint(err), name)
	}
	_, err := config.Load([]string{"GROUNDPLAN_RATE_LIMIT=1,200"})
	testkit.Contains(t, fmt.Sprint(err), "GROUNDPLAN_RATE_LIMIT must be a whole number")
}
