package mail

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	netmail "net/mail"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"berth/config"
	"berth/document/mail/mailtest"
	"berth/document/textfile"
)

var letter = Draft{
	From: "Ada <ada@example.com>", To: `"Bo, the Second" <bo@example.com>; cy@bücher.example`, Cc: "bo@example.com", Bcc: "hidden@example.com",
	Subject: "Größe", BodyHTML: "<p>Hello,</p>\n.\n<p>see <a href=\"https://example.com/a\">this</a>.</p>", SignatureText: "Ada <3", InReplyTo: "a@b.example",
}

func compose(t *testing.T, draft Draft, files ...File) *Message {
	t.Helper()
	m, err := Compose(draft, files)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

// leaves returns a message's decoded parts by file name, or else by type.
func leaves(contentType string, body io.Reader) map[string]string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	found := map[string]string{}
	for parts := multipart.NewReader(body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			return found
		}
		name, _, _ := mime.ParseMediaType(part.Header.Get("Content-Type"))
		if strings.HasPrefix(name, "multipart/") {
			maps.Copy(found, leaves(part.Header.Get("Content-Type"), part))
			continue
		}
		var content io.Reader = part
		if part.FileName() != "" {
			name, _ = new(mime.WordDecoder).DecodeHeader(part.FileName())
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		data, _ := io.ReadAll(content)
		found[name] = string(data)
	}
}

func pixel() []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 1, 1)))
	return encoded.Bytes()
}

func TestAMessageReadsBackAsItsDraft(t *testing.T) {
	draft := letter
	draft.BodyHTML += `<img src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(pixel()) + `"><img src="https://example.com/t.gif">`
	m := compose(t, draft, File{Name: "Übersicht.bin", Origin: "/x/Übersicht.bin", Data: []byte{0, 255, '\r'}})
	read, err := netmail.ReadMessage(bytes.NewReader(m.Raw))
	if err != nil {
		t.Fatal(err)
	}
	to, _ := read.Header.AddressList("To")
	if len(to) != 2 || to[0].Name != "Bo, the Second" || to[1].Address != "cy@xn--bcher-kva.example" || bytes.Contains(m.Raw, []byte("hidden@")) {
		t.Errorf("the recipients are wrong in\n%s", m.Raw)
	}
	holds(t, read.Header.Get("Message-ID")+read.Header.Get("In-Reply-To")+read.Header.Get("References"), m.ID+"<a@b.example><a@b.example>", "@example.com>")
	parts := leaves(read.Header.Get("Content-Type"), read.Body)
	holds(t, parts["text/plain"], "Hello,", "https://example.com/a", "Ada <3")
	holds(t, parts["text/html"], `src="cid:`, "Ada &lt;3")
	if parts["Übersicht.bin"] != "\x00\xff\r" || parts["image1.png"] != string(pixel()) {
		t.Errorf("the parts are %q", parts)
	}
	holds(t, m.Review(), "Bcc hidden@example.com", "bo@example.com (Bo, the Second)", "Übersicht.bin (3 bytes), from /x/", "Loads https://example.com/t.gif", "Hello,")
}

func TestTheReviewShowsWhatOnlyTheHTMLHas(t *testing.T) {
	draft := letter
	draft.SignatureHTML = `<p>Pay to account 7</p>`
	draft.BodyHTML = `<style>@import "//a.example/1"; p { background: URL( '//a.example/2' ) }</style><link rel=stylesheet href=//a.example/3>
		<table background=//a.example/4></table><noscript><img srcset="//a.example/5 2x"></noscript><a href=//b.example style="background:url(//a.example/6)">x</a>`
	review := compose(t, draft).Review()
	for i := range 6 {
		holds(t, review, fmt.Sprint("Loads //a.example/", i+1))
	}
	if holds(t, review, "Ada <3", "instead:\nPay to account 7"); strings.Contains(review, "Loads //b.example") {
		t.Error("a link counts as loaded")
	}
}

func TestNoValueAddsAHeader(t *testing.T) {
	value := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
			"a@example.com", "a@example.com", " ", "é", "\r\n", "\n", "\u2028", "X-Added: 1", "=?utf-8?q?a=0D=0AX-Added:_1?=", " <b@example.com>", `"`, strings.Repeat("w", 950),
		}), 0, 3).Draw(t, "pieces"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		var patch Patch
		fields := []**string{&patch.From, &patch.To, &patch.Cc, &patch.Bcc, &patch.ReplyTo, &patch.InReplyTo, &patch.References, &patch.Subject, &patch.Subject}
		*fields[rapid.IntRange(0, len(fields)-1).Draw(t, "field")] = new(value.Draw(t, "value"))
		draft, err := Apply(letter, patch)
		if err != nil {
			return
		}
		m, err := Compose(draft, []File{{Name: "a\r\nX-Added: 1.txt"}})
		if err != nil {
			return
		}
		for line := range strings.SplitSeq(string(m.Handoff().EML), "\r\n") {
			if strings.HasPrefix(line, "X-Added") || strings.ContainsAny(line, "\r\n") || len(line) > 998 {
				t.Fatalf("the message has the line %q", line)
			}
		}
		read, err := netmail.ReadMessage(bytes.NewReader(m.Raw))
		if err != nil {
			t.Fatal(err)
		}
		if subject, _ := new(mime.WordDecoder).DecodeHeader(read.Header.Get("Subject")); !slices.Equal(strings.Fields(subject), strings.Fields(draft.Subject)) {
			t.Fatalf("the subject %q reads as %q", draft.Subject, subject)
		}
	})
}

func TestWhatCannotBeSentIsNamed(t *testing.T) {
	for complaint, draft := range map[string]Draft{
		"no recipient": {}, `To "bo"`: {To: "bo"}, "one address": {From: "a@b.c, d@e.f", To: "a@b.c"},
		"Message-ID": {To: "a@b.c", References: "thread 7"}, "not a PNG": {To: "a@b.c", BodyHTML: `<img src="data:text/html,x">`},
	} {
		if _, err := Compose(draft, nil); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("wanted %q, got %v", complaint, err)
		}
	}
}

func TestTheServerGetsTheVeryBytesOverTLS(t *testing.T) {
	for _, security := range []config.MailSecurity{config.MailStartTLS, config.MailTLS} {
		server, m := mailtest.Start(t, security), compose(t, letter)
		if err := (Account{Mail: server.Settings, Password: mailtest.Password, Roots: server.Roots}).Send(t.Context(), m); err != nil {
			t.Fatal(err)
		}
		got := server.Received()[0]
		if want := []string{"bo@example.com", "cy@xn--bcher-kva.example", "hidden@example.com"}; !slices.Equal(got.To, want) || got.From != "ada@example.com" || !bytes.Equal(got.Data, m.Raw) {
			t.Errorf("%s: the server got %s", security, got)
		}
	}
}

func TestFailuresSayWhetherTheMessageMayHaveGone(t *testing.T) {
	server, plain := mailtest.Start(t, config.MailStartTLS), mailtest.Start(t, "")
	good := Account{Mail: server.Settings, Password: mailtest.Password, Roots: server.Roots}
	for _, c := range []struct {
		complaint, to string
		account       Account
	}{
		{"STARTTLS", "bo@example.com", Account{Mail: plain.Settings, Password: mailtest.Password}},
		{"certificate", "bo@example.com", Account{Mail: server.Settings, Password: mailtest.Password}},
		{"AUTH failed", "bo@example.com", Account{Mail: server.Settings, Password: "wrong", Roots: server.Roots}},
		{"refused the recipient nobody@", "bo@example.com, nobody@example.com", good},
	} {
		err := c.account.Send(t.Context(), compose(t, Draft{From: letter.From, To: c.to}))
		if err == nil || !strings.Contains(err.Error(), c.complaint) || errors.Is(err, ErrUncertain) {
			t.Errorf("wanted %q, got %v", c.complaint, err)
		}
	}
	if len(server.Received()) != 0 || plain.Logins() != 0 || server.Logins() != 2 {
		t.Errorf("%d messages, and %d and %d passwords, got through", len(server.Received()), plain.Logins(), server.Logins())
	}
	if err := good.Send(t.Context(), compose(t, Draft{From: letter.From, To: "silent@example.com"})); !errors.Is(err, ErrUncertain) {
		t.Errorf("a hang-up after the message gave %v", err)
	}
}

func TestAMailProgramGetsEveryRecipient(t *testing.T) {
	draft := letter
	draft.Subject = "a&bcc=x@example.com + b"
	link, err := url.Parse(compose(t, draft).Handoff().Mailto)
	if err != nil || link.Query().Get("subject") != draft.Subject || !slices.Equal(link.Query()["bcc"], []string{"hidden@example.com"}) {
		t.Errorf("the link is %v (%v)", link, err)
	}
	holds(t, string(compose(t, letter, File{Name: "a.txt"}).Handoff().EML), "X-Unsent: 1\r\nBcc: <hidden@example.com>\r\n", `filename="a.txt"`)
}

func TestASignatureTakesOnlyImagesBesideIt(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{"outside.png": pixel(), "sign/my logo.png": pixel(), "sign/key.png": []byte("private")} {
		_ = os.Mkdir(filepath.Join(dir, "sign"), 0o700)
		_ = os.WriteFile(filepath.Join(dir, name), data, 0o600)
	}
	_ = os.Symlink("../outside.png", filepath.Join(dir, "sign/link.png"))
	for source, want := range map[string]string{"my%20logo.png": "data:image/png", "https://example.com/a.png": "https:", "../outside.png": "", "link.png": "", "key.png": ""} {
		_ = os.WriteFile(filepath.Join(dir, "sign/s.html"), []byte("\uFEFF<B>Ada</B><img src='"+source+"'>"), 0o600)
		file, _ := textfile.Pin(filepath.Join(dir, "sign/s.html"))
		if got, err := ReadSignature(file); (err != nil) != (want == "") || (err == nil && !strings.HasPrefix(got, `<B>Ada</B><img src="`+want)) {
			t.Errorf("%s gave %q, %v", source, got, err)
		}
	}
}

func TestSimpleBodiesAreEditedAsText(t *testing.T) {
	for markup, want := range map[string]string{
		EmptyBody: "",
		"<p>Hi Bo,</p>\n<p>it is <b>done</b> &amp; 3 &lt; 4.<br>\nSee <a href=\"https://example.com\">here</a>.</p>": "Hi Bo,\n\nit is **done** & 3 < 4.\nSee [here](https://example.com).",
		"<ol><li>one</li><li>two<ul><li>more</li></ul></li></ol><p>Ada<br>--<br>snake_case</p>":                      "1. one\n2. two\n   - more\n\nAda\n--\nsnake_case",
		"<p>*not bold*</p><p>1. no list</p>": "\\*not bold\\*\n\n1\\. no list",
	} {
		if got, lossless := ToProse(markup); got != want || !lossless {
			t.Errorf("%s gave %q, %v", markup, got, lossless)
		}
	}
	for _, markup := range []string{`<p style="color:red">x</p>`, "<table><tr><td>x</table>", `<p><img src="a.png"></p>`, "<p>a<br><br>b</p><!-- note -->"} {
		if text, lossless := ToProse(markup); lossless {
			t.Errorf("%s would be edited as %q", markup, text)
		}
	}
}

func TestNothingTypedIsSwallowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"word", "word", "\n", "\n\n", " ", "    ", "\t", "<", ">", "<!--", "- ", "1. ", "*", "`", "[", "]: ", "# ", "---"})).Draw(t, "pieces"), "")
		if markup := FromProse(text); strings.Count(markup, "word") != strings.Count(text, "word") || strings.Contains(markup, "<word") {
			t.Fatalf("%q became %q", text, markup)
		}
	})
}

func FuzzToProse(f *testing.F) {
	f.Add("<p>a <b>b</b></p><ul><li>c<blockquote>d</blockquote></ul>")
	f.Fuzz(func(t *testing.T, markup string) {
		if text, lossless := ToProse(markup); lossless {
			if _, again := ToProse(FromProse(text)); !again {
				t.Errorf("%q cannot be edited a second time", markup)
			}
		}
	})
}
