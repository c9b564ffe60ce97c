package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/groundplan/groundplan/internal/repo/redact"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

// In these tests § stands where a URL has its password.

func TestPasswordInAURLIsHidden(t *testing.T) {
	redactor := redact.New(redact.Standard)
	for _, url := range []string{
		"postgres://app:§@db.acme.io/shop", `url = "redis://:§@10.0.0.7:6379/0"`, "git+https://ada:§@git.acme.io/a.git@v1",
		"amqp://ada@acme.io:§@queue", "mongodb+srv://a:§@localhost:1,db.acme.io:2/x", "postgresql+psycopg2://a:§@/shop?host=/cloudsql/x",
		"mysql://${USER}:§@${HOST}/shop", "https://a:§@localhost.acme.io", "https://a:§@127.0.0.1.acme.io", "https://a:§@[2001:db8::1]:8",
		`{"a":"https:\/\/a:§@acme.io\/x"}`, "<a>ftp://a:§@acme.io</a>", "(see https://a:§@acme.io, or ada@localhost)",
		"https://a:§@acme.io,http://b:§@acme.io", "http://localhost/?next=https://a:§@acme.io", "https://a:§@acme.io?by=ada@localhost",
		"jdbc:postgresql://db.acme.io/shop?user=a&password=§&ssl=true", "jdbc:sqlserver://db.acme.io;user=a;Password=§;a=b",
		"mysql://db.acme.io?a=b&amp;pwd=§", `open("app:§@tcp(db.acme.io:3306)/shop")`, "mysql://app:§@tcp(db.acme.io)/shop",
	} {
		for _, password := range []string{"hunter2", "postgres", "s3cr3t%21", "p@ss:w0rd!", "$uperS3cret", "password1", "Xy/9aB+q==", "пароль1"} {
			testkit.Equal(t, url, redactor.Redact(strings.ReplaceAll(url, "§", password)), strings.ReplaceAll(url, "§", source.Marker))
		}
	}
	const oracle = "jdbc:oracle:thin:scott/§@//db.acme.io:1521/shop"
	testkit.Equal(t, oracle, redactor.Redact(strings.Replace(oracle, "§", "hunter2", 1)), strings.Replace(oracle, "§", source.Marker, 1))
	for _, password := range []string{"ab#c?d", "${PASSWORD:-hunter2}", "12345", "a,b;c(d)"} {
		testkit.Equal(t, password, redactor.Redact("mysql://a:"+password+"@acme.io"), "mysql://a:[REDACTED]@acme.io")
	}
}

func TestLongPasswordOfAURLIsHiddenWhereverItRecurs(t *testing.T) {
	const text = "DB_PASSWORD=§\nDB_URL=mysql://a:§@acme.io\n"
	got := redact.New(redact.Standard).Redact(strings.ReplaceAll(text, "§", testkit.Noise(1, "abcdefXYZ0123456789", 20)))
	testkit.Equal(t, "text", got, strings.ReplaceAll(text, "§", source.Marker))
}

func TestURLWithNothingToHideIsLeft(t *testing.T) {
	texts := []string{
		"https://acme.io:8443/@ada", "http://acme.io:8080/a@b.io", "http://web:${PORT}/@vite/client", "ssh://git@acme.io:a/b.git@v1.2",
		"https://acme.io:8080?to=ada@acme.io", "https://acme.io?to=mailto:ada@acme.io", "https://ada@acme.io:8443", "https://ada:@acme.io",
		`"https://ada:" + password + "@acme.io"`, "https://acme.io:80,ada@acme.io", "docker://node:22@sha256:0a1b", "http://[::2]:80/a@b.io",
		"https://acme.io/reset?password=", "https://acme.io/?has_password=true", "http://[USER:PASSWORD@]HOST:PORT", "://",
		"app:§@tcp(127.0.0.1:3306)/shop", "%s:%s@tcp(%s)/%s", "app@tcp(db.acme.io:3306)/shop", "jdbc:oracle:thin:scott/§@localhost:1521:x",
	}
	for _, url := range []string{"postgres://app:§@db.acme.io/shop", "jdbc:mysql://db.acme.io/shop?password=§"} {
		for _, placeholder := range strings.Fields(`password PASSWORD pass secret your_password YOUR-PASSWORD-HERE mypassword DB_PASSWORD
			$DB_PASS $password $1 ${db.password} $(cat) {password} {} {{.Password}} #{password} \(password) %s %(password)s %PASSWORD%
			<password> [password] **** xxxxx ... … [REDACTED]`) {
			texts = append(texts, strings.Replace(url, "§", placeholder, 1))
		}
	}
	for _, host := range strings.Fields("localhost LOCALHOST:5432 db.localhost 127.0.0.1 127.1.2.3:1,localhost [::1]:1 0.0.0.0 host.docker.internal") {
		texts = append(texts, "(postgres://app:§@"+host+")", "postgres://app:§@"+host+"/shop", "postgres://"+host+"/shop?password=§")
	}
	for _, text := range texts {
		text = strings.Replace(text, "§", "hunter2", 1)
		testkit.Equal(t, text, redact.New(redact.Standard).Redact(text), text)
	}
}

// BenchmarkRedactURLs scans ordinary code, and the shapes that cost most, at two sizes.
func BenchmarkRedactURLs(b *testing.B) {
	redactor := redact.New(redact.Standard)
	redactor.Warm()
	for _, piece := range []string{
		"\tif err := save(order); err != nil {\n", "// See https://acme.io/docs/a?b=c.\n", "x://a:§@b.io ", "x://a:§@localhost ", "://", "x://a:",
		"x://a:b/", "x://b.io?pwd=§&", "x://a:@@@@@@@@",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			var text []byte
			for i := 0; len(text) < size; i++ {
				text = append(text, strings.Replace(piece, "§", fmt.Sprintf("k%016d", i), 1)...)
			}
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				for b.Loop() {
					redactor.Scan("a.go", text)
				}
			})
		}
	}
}
