package mcp

import (
	"errors"

	"berth/document"
	"berth/document/mail"
	"berth/document/textfile"
	"berth/protocol"
)

var documentTools = []tool{
	define("clave_open_file", "Show a file in a tab that follows it as it changes: highlighted source, rendered Markdown, an image or live HTML. The tab opens in the background, marked for attention; clave_focus brings it into view.", openFile),
	define("clave_open_side_panel", "Open a Markdown or HTML file, or an email draft, in an editor beside your tab for the person to review and change. It replaces your earlier one.", openSidePanel),
	define("clave_side_panel", "Read or update your side panel's document, or prepare and send its email. Read first: the person may have edited it. An email goes only once the person presses Send in Berth.", sidePanel),
}

type openFileArgs struct {
	Path   string    `json:"path" range:"1-4096" jsonschema:"Absolute, or relative to your folder"`
	Name   string    `json:"name,omitempty" range:"0-200" jsonschema:"The tab's name; the file's by default"`
	View   string    `json:"view,omitempty" enum:"rendered source" default:"rendered" jsonschema:"For HTML, Markdown and SVG"`
	Window windowRef `json:"window,omitempty" jsonschema:"Window id, or mine (the default)"`
}

func openFile(host *protocol.Client, args openFileArgs) (protocol.OpenedFile, error) {
	return protocol.OpenFile.Call(host, protocol.OpenFileArgs{Placement: Where{Window: args.Window}.placement(), Path: args.Path, Name: args.Name, Source: args.View == "source"})
}

// email is mail.Patch with its fields optional and described.
type email struct {
	From          *string `json:"from,omitempty" jsonschema:"The person's account by default"`
	To            *string `json:"to,omitempty" jsonschema:"Addresses, separated by commas"`
	Cc            *string `json:"cc,omitempty"`
	Bcc           *string `json:"bcc,omitempty"`
	Subject       *string `json:"subject,omitempty"`
	BodyHTML      *string `json:"bodyHtml,omitempty" jsonschema:"Plain p, br, b, i, a, ul and ol are easiest for the person to edit"`
	SignatureHTML *string `json:"signatureHtml,omitempty"`
	SignatureText *string `json:"signatureText,omitempty"`
	ReplyTo       *string `json:"replyTo,omitempty"`
	InReplyTo     *string `json:"inReplyTo,omitempty" jsonschema:"The Message-ID that this answers"`
	References    *string `json:"references,omitempty"`
	ThreadID      *string `json:"threadId,omitempty"`
}

// Signing is the arguments that give an email its signature.
type Signing struct {
	SignaturePath     string `json:"signaturePath,omitempty" jsonschema:"Absolute path of an HTML signature"`
	SignatureTextPath string `json:"signatureTextPath,omitempty" jsonschema:"Absolute path of its plain text twin"`
}

func (s Signing) update(fields *email, mode document.SignatureMode, attachments []string) document.Update {
	u := document.Update{Email: (*mail.Patch)(fields), SignatureMode: mode, Signature: fileAt(s.SignaturePath), SignatureText: fileAt(s.SignatureTextPath)}
	for _, path := range attachments {
		u.AddAttachments = append(u.AddAttachments, textfile.Pinned{Path: path})
	}
	return u
}

func fileAt(path string) *textfile.Pinned { return orNull(textfile.Pinned{Path: path}) }

type openSidePanelArgs struct {
	Path          string                 `json:"path,omitempty" jsonschema:"Absolute path of a .md, .markdown, .html or .htm file of up to 2 MB. Give this or email"`
	Email         *email                 `json:"email,omitempty"`
	Title         string                 `json:"title,omitempty" range:"0-200"`
	Attachments   []string               `json:"attachments,omitempty" range:"0-30" jsonschema:"Absolute paths, 18 MB in all. They are copied now"`
	SignatureMode document.SignatureMode `json:"signatureMode,omitempty" enum:"default none"`
	Signing
}

func openSidePanel(host *protocol.Client, args openSidePanelArgs) (protocol.SidePanel, error) {
	return protocol.OpenSidePanel.Call(host, protocol.OpenSidePanelArgs{
		File: fileAt(args.Path), Title: args.Title, Draft: args.update(args.Email, args.SignatureMode, args.Attachments),
	})
}

type panelUpdate struct {
	Content           *string                `json:"content,omitempty" jsonschema:"A file's whole new text"`
	Email             *email                 `json:"email,omitempty" jsonschema:"The fields to change; an empty string clears one"`
	Hidden            *bool                  `json:"hidden,omitempty"`
	Split             *float64               `json:"split,omitempty" jsonschema:"Your pane's share of the width, 0.25 to 0.75"`
	Scroll            *float64               `json:"scroll,omitempty" jsonschema:"About which line is in view, from 0"`
	AddAttachments    []string               `json:"addAttachments,omitempty" jsonschema:"Absolute paths"`
	RemoveAttachments []string               `json:"removeAttachments,omitempty" jsonschema:"Attachment ids"`
	SignatureMode     document.SignatureMode `json:"signatureMode,omitempty" jsonschema:"default, none or custom"`
	ReloadExternal    bool                   `json:"reloadExternal,omitempty" jsonschema:"Settle a conflict by taking the file on disk"`
	Signing
}

type sidePanelArgs struct {
	Action        string             `json:"action" enum:"read update prepare send"`
	Revision      int                `json:"revision,omitempty" range:"1-2147483647" jsonschema:"update, prepare: the revision that you last read"`
	Update        *panelUpdate       `json:"update,omitempty"`
	PackageID     document.PackageID `json:"packageId,omitempty" jsonschema:"send: from prepare"`
	UserConfirmed bool               `json:"userConfirmed,omitempty" jsonschema:"send: true if the person asked you to send it. Berth asks them all the same"`
}

// sidePanel answers with a document, a package or a delivery.
func sidePanel(host *protocol.Client, args sidePanelArgs) (any, error) {
	switch u := args.Update; {
	case args.Action == "read":
		return protocol.ReadSidePanel.Call(host, protocol.None{})
	case args.Action == "send" && (args.PackageID == "" || !args.UserConfirmed):
		return nil, errors.New("send needs the packageId from prepare, and userConfirmed: true")
	case args.Action == "send":
		return sendEmail(host, args.PackageID)
	case args.Revision == 0:
		return nil, errors.New(args.Action + " needs the revision that you last read")
	case args.Action == "prepare":
		return protocol.PrepareEmail.Call(host, args.Revision)
	case u == nil:
		return nil, errors.New("update needs an update object")
	default:
		change := u.update(u.Email, u.SignatureMode, u.AddAttachments)
		change.Content, change.RemoveAttachments, change.ReloadExternal = u.Content, u.RemoveAttachments, u.ReloadExternal
		return protocol.UpdateSidePanel.Call(host, protocol.UpdateSidePanelArgs{Revision: args.Revision, Update: change, Hidden: u.Hidden, Split: u.Split, Scroll: u.Scroll})
	}
}

// sendEmail makes an error of a delivery that did not work, with the record as its text.
func sendEmail(host *protocol.Client, id document.PackageID) (document.Delivery, error) {
	delivery, err := protocol.SendEmail.Call(host, id)
	if err == nil && delivery.Error != "" {
		text, _ := compact(delivery)
		err = errors.New(text)
	}
	return delivery, err
}
