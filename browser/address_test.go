package browser

import (
	"strings"
	"testing"
)

var addresses = map[string]string{
	"example.com":              "https://example.com",
	" example.com/a?b=50%\n":   "https://example.com/a?b=50%",
	"example.com/a?u=http://b": "https://example.com/a?u=http://b",
	"localhost:3000":           "http://localhost:3000",
	"localhost":                "http://localhost",
	"app.localhost/x":          "http://app.localhost/x",
	"127.0.0.1:8080/#/a":       "http://127.0.0.1:8080/#/a",
	"[::1]:5173":               "http://[::1]:5173",
	"192.168.1.4":              "http://192.168.1.4",
	"example.com:8080":         "http://example.com:8080",
	"example.com:443":          "https://example.com:443",
	"HTTPS://Example.com/A":    "https://Example.com/A",
	"":                         "",
	"two words":                "",
	"javascript:alert(1)":      "",
	"data:text/html,hi":        "",
	"chrome://settings":        "",
	"file:///etc/passwd":       "",
	"file://server/a.html":     "",
	"http://":                  "",
}

func TestAddress(t *testing.T) {
	for typed, want := range addresses {
		got, err := Address(typed)
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func FuzzAddress(f *testing.F) {
	for typed := range addresses {
		f.Add(typed)
	}
	f.Add("/a b/c#.html")
	f.Fuzz(func(t *testing.T, typed string) {
		address, err := Address(typed)
		if err != nil {
			return
		}
		if scheme, _, _ := strings.Cut(address, ":"); scheme != "http" && scheme != "https" && scheme != "file" {
			t.Errorf("%q became %q", typed, address)
		}
		if again, err := Address(address); again != address {
			t.Errorf("%q became %q, and then %q, %v", typed, address, again, err)
		}
	})
}
