package protocol

import (
	"berth/document"
	"berth/document/mail"
	"berth/document/textfile"
	"berth/workspace"
)

// The commands of file tabs and the side panel. Those of the side panel act on the caller's own.
var (
	OpenFile        = Command[OpenFileArgs, OpenedFile]{"file.open"}
	OpenSidePanel   = Command[OpenSidePanelArgs, SidePanel]{"side_panel.open"}
	ReadSidePanel   = Command[None, SidePanel]{"side_panel.read"}
	UpdateSidePanel = Command[UpdateSidePanelArgs, SidePanel]{"side_panel.update"}
	// PrepareEmail takes a revision.
	PrepareEmail = Command[int, document.Package]{"side_panel.prepare"}
	SendEmail    = Command[document.PackageID, document.Delivery]{"side_panel.send"}
)

// The commands by which a window shows and edits them. They name a document and not its pane, so
// that typing which is under way when the pane closes still arrives.
var (
	ShowSource = Command[For[bool], None]{"file.source"}
	// CompleteFile lists what a path that is being typed could become.
	CompleteFile = Command[string, []FileEntry]{"file.complete"}

	ToggleSidePanel = Command[None, None]{"document.toggle"}
	EditDocument    = Command[ForDocument[document.Edit], document.Edited]{"document.edit"}
	// Flushed answers a frame's Flush, once the host has all that was typed.
	Flushed         = Command[For[int], None]{"document.flushed"}
	PreviewDocument = Command[For[bool], None]{"document.preview"}
	ScrollDocument  = Command[For[int], None]{"document.scroll"}
	ResolveConflict = Command[ForDocument[document.Choice], None]{"document.resolve"}
	// CompareDocument returns a unified diff from the file to the document.
	CompareDocument = Command[ForDocument[None], string]{"document.compare"}
	AmendEmail      = Command[ForDocument[document.Update], None]{"document.amend"}
	ShowAttachment  = Command[ForDocument[string], None]{"document.attachment"}
	ReviewEmail     = Command[ForDocument[None], EmailReview]{"document.review"}
	// ConfirmEmail is the person pressing Send on a review.
	ConfirmEmail = Command[ForDocument[document.PackageID], document.Delivery]{"document.send"}

	// SetMailPassword stores the password of the account in the settings, or with none forgets it.
	SetMailPassword = Command[string, None]{"mail.password"}
	// CheckMail logs in to that account.
	CheckMail = Command[None, None]{"mail.check"}
)

// ForDocument addresses a value to a document.
type ForDocument[T any] struct {
	Document document.ID `json:"document"`
	Value    T           `json:"value"`
}

// OpenFileArgs shows a file in a tab. A relative Path starts from the caller's folder.
type OpenFileArgs struct {
	Placement
	Path   string `json:"path"`
	Name   string `json:"name,omitempty"`
	Source bool   `json:"source,omitzero"`
}

// OpenedFile answers OpenFile, under Clave's names.
type OpenedFile struct {
	Tab  workspace.TabID `json:"fileTabId"`
	Path string          `json:"filePath"`
	// Note is what the tab says in place of a file that it cannot show.
	Note string `json:"note,omitempty"`
}

// FileEntry is a file or folder that a path could become.
type FileEntry struct {
	// Path ends in a separator for a folder.
	Path   string `json:"path"`
	Name   string `json:"name"`
	Folder bool   `json:"folder,omitzero"`
}

// FileInfo is the file that a pane shows.
type FileInfo struct {
	Path   string `json:"path"`
	Source bool   `json:"source,omitzero"`
}

// FileForm is the way in which a file is shown.
type FileForm string

// The forms. For FilePage the frames' Page has the picture.
const (
	FileSource   FileForm = "source"
	FileMarkdown FileForm = "markdown"
	FileImage    FileForm = "image"
	FilePage     FileForm = "page"
	FileProblem  FileForm = "problem"
)

// FileFrame is a file as it is now.
type FileFrame struct {
	Form FileForm `json:"form"`
	// Renders is set for a file that has both a source and another form.
	Renders bool   `json:"renders,omitzero"`
	Size    int64  `json:"size"`
	Text    string `json:"text,omitempty"`
	Image   []byte `json:"image,omitempty"`
	// Note says why nothing is shown, or what is amiss in the text that is.
	Note string `json:"note,omitempty"`
}

// OpenSidePanelArgs opens File, or else the email that Draft describes.
type OpenSidePanelArgs struct {
	File  *textfile.Pinned `json:"file,omitempty"`
	Title string           `json:"title,omitempty"`
	Draft document.Update  `json:"draft"`
}

// UpdateSidePanelArgs changes a revision of the document, and how it is shown.
type UpdateSidePanelArgs struct {
	Revision int             `json:"revision"`
	Update   document.Update `json:"update"`
	Hidden   *bool           `json:"hidden,omitempty"`
	Split    *float64        `json:"split,omitempty"`
	Scroll   *float64        `json:"scroll,omitempty"`
}

// SidePanel is a document as its agent sees it, under Clave's names.
type SidePanel struct {
	document.State
	Session Target  `json:"sessionId"`
	Hidden  bool    `json:"hidden"`
	Split   float64 `json:"split"`
	Scroll  float64 `json:"scroll"`
}

// SidePanelInfo is a tab's side panel.
type SidePanelInfo struct {
	Title string `json:"title"`
	Shown bool   `json:"shown,omitzero"`
}

// DocumentFrame is what has changed in a side panel. The frames' Page has an HTML preview.
type DocumentFrame struct {
	document.Status
	// Text is left out when the window has it.
	Text *document.Text `json:"text,omitempty"`
	// Editor is the window's name for itself in its edits.
	Editor document.Editor `json:"editor"`
	// Flush, if not zero, asks for Flushed with this number.
	Flush int `json:"flush,omitzero"`
	// ScrollTo is a line to bring to the top.
	ScrollTo *int `json:"scroll_to,omitempty"`
	// Problem says why there is no document.
	Problem string `json:"problem,omitempty"`
}

// EmailReview is what the person sees before they send a package.
type EmailReview struct {
	Package document.PackageID `json:"package"`
	// Text has three parts with a blank line between: what will happen; a line for each recipient,
	// attachment and so on, led by a one-word label; and the message.
	Text string `json:"text"`
	// Verb is the button's label.
	Verb string `json:"verb"`
}

// MailHandoff is a message for the window to open in the person's mail program.
type MailHandoff = mail.Handoff
