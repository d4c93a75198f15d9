package chatview

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"berth/agents/chat"
	"berth/document/textfile"
	"berth/protocol"
	"berth/ui/native"
	"berth/ui/pasted"
)

// upload makes what the host is sent. It runs off the UI thread.
type upload func() (protocol.ChatUpload, error)

func (c *composer) pickFile() {
	c.view.window.PickFile(func(path string) { c.attach(onHost(path)) })
}

func onHost(path string) upload {
	return func() (protocol.ChatUpload, error) { return protocol.ChatUpload{Path: path}, nil }
}

// carried reads a file of this machine for a host on another.
func carried(path string) upload {
	return func() (protocol.ChatUpload, error) {
		u := protocol.ChatUpload{Name: filepath.Base(path)}
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case !info.Mode().IsRegular():
			err = fmt.Errorf("%s is not a file", u.Name)
		case info.Size() > chat.MaxUploadBytes:
			err = fmt.Errorf("%s is over %s, the most that is sent to another machine; copy it there and attach it with +", u.Name, textfile.Size(chat.MaxUploadBytes))
		default:
			u.Data, err = os.ReadFile(path)
		}
		return u, err
	}
}

// paste attaches an image when the clipboard holds no text. Some programs give their image when asked for text.
func (c *composer) paste() {
	if text := fyne.CurrentApp().Clipboard().Content(); text != "" && utf8.ValidString(text) {
		c.editor.Insert(text)
		return
	}
	c.attach(func() (protocol.ChatUpload, error) {
		image, err := pasted.Image()
		return protocol.ChatUpload{Name: "Pasted image.png", Data: image}, err
	})
}

// attach takes one file at a time, since each is checked together with those before it.
func (c *composer) attach(next upload) {
	if c.uploads = append(c.uploads, next); len(c.uploads) == 1 {
		c.problem.Text = ""
		c.uploadFirst()
	}
}

func (c *composer) uploadFirst() {
	first := c.uploads[0]
	go func() {
		u, err := first()
		native.Do(func() {
			if u.With = c.attachments; err != nil {
				c.uploaded(chat.Attachment{}, err)
			} else {
				try(c.view, protocol.AttachToChat, u, c.uploaded)
			}
		})
	}()
}

func (c *composer) uploaded(attachment chat.Attachment, err error) {
	if c.uploads = c.uploads[1:]; err != nil {
		c.sendsAfter = false
		c.say(err)
	} else {
		// An earlier file's problem stays in sight.
		problem := c.problem.Text
		c.attachments = append(slices.Clip(c.attachments), attachment)
		c.edited()
		c.problem.Text = problem
		c.show()
	}
	if len(c.uploads) > 0 {
		c.uploadFirst()
	} else if c.sendsAfter {
		c.sendsAfter = false
		c.submit()
	}
}

func (c *composer) detach(index int) {
	c.attachments = slices.Delete(slices.Clone(c.attachments), index, index+1)
	c.edited()
}
