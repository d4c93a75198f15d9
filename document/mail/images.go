package mail

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/html"

	"berth/document/textfile"
)

const maxImageBytes = 2 << 20

// HTML returns a draft's body with its signature.
func HTML(draft Draft) string {
	signature := draft.SignatureHTML
	if signature == "" && draft.SignatureText != "" {
		signature = "<p>" + strings.ReplaceAll(html.EscapeString(textfile.Normal(draft.SignatureText)), "\n", "<br>") + "</p>"
	}
	return draft.BodyHTML + signature
}

// rewriteImages changes the source of each image in markup, and nothing else.
func rewriteImages(markup string, rewrite func(source string) (string, error)) (string, error) {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		kind, raw := tokens.Next(), string(tokens.Raw())
		if kind == html.ErrorToken {
			return out.String() + raw, nil
		}
		token := tokens.Token()
		if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "src" }); i >= 0 && token.Data == "img" {
			source, err := rewrite(strings.TrimSpace(token.Attr[i].Val))
			if err != nil {
				return "", err
			}
			token.Attr[i].Val = source
			raw = token.String()
		}
		out.WriteString(raw)
	}
}

var (
	loadingAttributes = []string{"src", "srcset", "background", "poster", "data", "href"}
	loadingStyle      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:url\(|@import\s*["']|image-set\(\s*["'])[\s"']*([^"')]+)`)
	})
)

// remoteParts returns what a reader's mail program would fetch to show markup.
func remoteParts(markup string) (sources []string) {
	seen := map[string]bool{}
	add := func(source string) {
		source = OneLine(strings.TrimSpace(source))
		if kind, _, _ := strings.Cut(source, ":"); source != "" && source[0] != '#' && kind != "data" && kind != "cid" && !seen[source] {
			sources, seen[source] = append(sources, source), true
		}
	}
	addStyle := func(style string) {
		for _, match := range loadingStyle().FindAllStringSubmatch(style, -1) {
			add(match[1])
		}
	}
	// Mail programs run no scripts, so they show what noscript holds.
	page, err := html.ParseWithOptions(strings.NewReader(markup), html.ParseOptionEnableScripting(false))
	if err != nil {
		return []string{"anything: its HTML is nested too deeply to tell"}
	}
	for node := range page.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data == "style" {
			addStyle(node.Data)
		}
		for _, a := range node.Attr {
			if a.Key == "style" {
				addStyle(a.Val)
			} else if node.Data != "a" && node.Data != "area" && slices.Contains(loadingAttributes, a.Key) {
				add(a.Val)
			}
		}
	}
	return sources
}

func imageType(data []byte) (string, bool) {
	kind := http.DetectContentType(data)
	return kind, slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind)
}

// embedImages turns data: images, which many mail programs refuse, into parts of the message.
func (m *Message) embedImages(msg *gomail.Msg, markup string) (string, error) {
	return rewriteImages(markup, func(source string) (string, error) {
		if !strings.HasPrefix(source, "data:") {
			return source, nil
		}
		_, encoded, _ := strings.Cut(source, ";base64,")
		data, _ := base64.StdEncoding.DecodeString(encoded)
		kind, isImage := imageType(data)
		if !isImage {
			return "", fmt.Errorf("the image %.40q is not a PNG, JPEG, GIF or WebP in base64", source)
		}
		m.embeds++
		id := uuid.NewString() + "@berth.invalid"
		msg.EmbedReadSeeker(fmt.Sprintf("image%d.%s", m.embeds, strings.TrimPrefix(kind, "image/")), bytes.NewReader(data),
			gomail.WithFileContentID("<"+id+">"), gomail.WithFileContentType(gomail.ContentType(kind)))
		return "cid:" + id, nil
	})
}

// ReadSignature returns the HTML in a file, with its images copied in. Those must be in the file's
// own folder or below, so that a signature is no way to mail any other file. Remote ones stay links.
func ReadSignature(file textfile.Pinned) (string, error) {
	markup, err := ReadText(file)
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(file.Real)
	var total int
	return rewriteImages(markup, func(source string) (string, error) {
		path := source
		if address, err := url.Parse(source); err == nil && !filepath.IsAbs(source) {
			if address.Scheme != "" && address.Scheme != "file" {
				return source, nil
			}
			path = address.Path
		}
		data, err := readImage(dir, path)
		if err != nil {
			return "", fmt.Errorf("cannot use the signature's image %q (%w); it must be a PNG, JPEG, GIF or WebP in %s", source, err, dir)
		}
		if total += len(data); total > maxSignatureHTML {
			return "", fmt.Errorf("the images of %s are too large for a signature", file.Path)
		}
		kind, _ := imageType(data)
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data), nil
	})
}

func readImage(dir, path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	image, err := textfile.Pin(path)
	if err != nil {
		return nil, err
	}
	if within, err := filepath.Rel(dir, image.Real); err != nil || !filepath.IsLocal(within) {
		return nil, os.ErrPermission
	}
	data, err := image.Read(maxImageBytes)
	if _, isImage := imageType(data); err == nil && !isImage {
		err = os.ErrInvalid
	}
	return data, err
}

// ReadText returns the text of a signature's file.
func ReadText(file textfile.Pinned) (string, error) {
	_, text, err := file.ReadText(maxSignatureHTML)
	return text, err
}

// Page returns a draft as a page of its own, with its headers at the top.
func Page(draft Draft) string {
	head := fmt.Sprintf("From: %s\nTo: %s\nCc: %s\nBcc: %s\nSubject: %s", draft.From, draft.To, draft.Cc, draft.Bcc, draft.Subject)
	return "<meta charset=\"utf-8\">\n<pre>" + html.EscapeString(head) + "</pre>\n" + HTML(draft)
}
