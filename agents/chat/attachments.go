package chat

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// The limits of one message.
const (
	MaxAttachments = 10
	MaxImageBytes  = 5 << 20
	// MaxImagesBytes is for all images together.
	MaxImagesBytes = 20 << 20
	// MaxUploadBytes is for one file that comes by its content. One that comes by its path has no limit.
	MaxUploadBytes = 32 << 20
)

// imageTypes are those that both CLIs' models take.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

type image struct{ mediaType, base64 string }

// Attach returns a file as an attachment, if it can go with the others.
func (c *Conversation) Attach(path string, others []Attachment) (Attachment, error) {
	attachment, _, err := c.inspect(path)
	if err != nil {
		return attachment, err
	}
	return attachment, checkTogether(append(slices.Clone(others), attachment))
}

// inspect knows an image by its content, and reads only an image.
func (c *Conversation) inspect(path string) (a Attachment, picture image, _ error) {
	a = Attachment{Name: plain(filepath.Base(path)), Path: path}
	if !filepath.IsAbs(path) || strings.ContainsFunc(path, unicode.IsControl) {
		return a, picture, fmt.Errorf("%q cannot be attached; give a full path without control characters", path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return a, picture, fmt.Errorf("%s cannot be attached: %w", a.Name, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return a, picture, fmt.Errorf("%s is not a file; name it in the message instead", a.Name)
	}
	file, err := os.Open(path)
	if err != nil {
		return a, picture, err
	}
	defer file.Close()
	head := make([]byte, 512)
	n, _ := file.ReadAt(head, 0) // A short file is no failure.
	picture.mediaType = http.DetectContentType(head[:n])
	switch a.Size, a.Image = info.Size(), slices.Contains(imageTypes, picture.mediaType); {
	case !a.Image && c.Role != "":
		return a, picture, fmt.Errorf("this chat cannot open files; paste the text of %s instead", a.Name)
	case !a.Image:
		return a, picture, nil
	case a.Size > MaxImageBytes:
		return a, picture, fmt.Errorf("%s is over the %d MiB that an image can have; make it smaller", a.Name, MaxImageBytes>>20)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxImageBytes))
	picture.base64 = base64.StdEncoding.EncodeToString(data)
	return a, picture, err
}

func checkTogether(attachments []Attachment) error {
	if len(attachments) > MaxAttachments {
		return fmt.Errorf("a message takes up to %d files", MaxAttachments)
	}
	var total int64
	for _, a := range attachments {
		if a.Image {
			total += a.Size
		}
	}
	if total > MaxImagesBytes {
		return fmt.Errorf("a message takes up to %d MiB of images; send some in another", MaxImagesBytes>>20)
	}
	return nil
}

const fileListHeading = "\n\nAttached files:\n"

// load checks a message and reads its images. It brings the attachments' details up to date.
func (c *Conversation) load(message Message) (in input, _ error) {
	switch {
	case strings.TrimSpace(message.Text) == "" && len(message.Attachments) == 0:
		return in, errors.New("the message is empty")
	case len(message.Text) > MaxTextBytes:
		return in, fmt.Errorf("a message holds up to %d MiB of text; attach it as a file", MaxTextBytes>>20)
	case len(message.Attachments) > MaxAttachments:
		return in, checkTogether(message.Attachments)
	}
	var files []string
	for i, given := range message.Attachments {
		a, picture, err := c.inspect(given.Path)
		if err != nil {
			return in, err
		}
		if message.Attachments[i] = a; a.Image {
			in.images = append(in.images, picture)
		} else {
			files = append(files, a.Path)
		}
	}
	if in.text = message.Text; files != nil {
		in.text += fileListHeading + strings.Join(files, "\n")
	}
	return in, checkTogether(message.Attachments)
}

// withoutFileList undoes what load does to the text.
func withoutFileList(text string) Message {
	at := strings.LastIndex(text, fileListHeading)
	if at < 0 {
		return Message{Text: text}
	}
	message := Message{Text: text[:at]}
	for path := range strings.SplitSeq(plain(text[at+len(fileListHeading):]), "\n") {
		if !filepath.IsAbs(path) {
			return Message{Text: text}
		}
		message.Attachments = append(message.Attachments, Attachment{Name: filepath.Base(path), Path: path})
	}
	return message
}
