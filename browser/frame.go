package browser

import "berth/term"

// Frame is what has changed in a view since its last one.
type Frame struct {
	// First marks a view's first frame. It has no size or focus until it is told them.
	First  bool    `json:"first,omitzero"`
	Status *Status `json:"status,omitempty"`
	// Picture is a PNG or, while the page moves, a JPEG. The next waits for View.Drawn.
	Picture []byte `json:"picture,omitempty"`
	// Offer is a list or picker that the person has just opened. It need not be answered.
	Offer  *Question `json:"offer,omitempty"`
	Copied string    `json:"copied,omitempty"`
	Notice string    `json:"notice,omitempty"`
}

// Status is a page apart from its picture. All of it is for the person alone.
type Status struct {
	Address    string `json:"address,omitempty"`
	Title      string `json:"title,omitempty"`
	Loading    bool   `json:"loading,omitzero"`
	CanBack    bool   `json:"can_back,omitzero"`
	CanForward bool   `json:"can_forward,omitzero"`
	// PopUp is set while a window that the page opened lies over it.
	PopUp bool `json:"pop_up,omitzero"`
	// Cursor is a CSS cursor's name.
	Cursor string `json:"cursor,omitempty"`
	// Password is set while a password field has the page's focus.
	Password bool    `json:"password,omitzero"`
	Problem  Problem `json:"problem,omitzero"`
	// Question holds the page up until it is answered.
	Question *Question `json:"question,omitempty"`
}

// Problem is shown in place of a page.
type Problem struct {
	Kind   ProblemKind `json:"kind"`
	Title  string      `json:"title"`
	Advice string      `json:"advice"`
}

// ProblemKind is empty for no problem.
type ProblemKind string

// The kinds.
const (
	NoBrowser   ProblemKind = "no-browser"
	Unreachable ProblemKind = "unreachable"
	Stopped     ProblemKind = "stopped"
)

// Question is something that a browser would ask in a window of its own.
type Question struct {
	ID   int          `json:"id"`
	Kind QuestionKind `json:"kind"`
	// From is the site that asks.
	From string `json:"from,omitempty"`
	// Text is a dialog's message, the type of an AskValue's input, or the link under an AskMenu.
	Text    string   `json:"text,omitempty"`
	Value   string   `json:"value,omitempty"`
	Options []Option `json:"options,omitempty"`
	// X and Y are where a list opens, in the page's own pixels.
	X float64 `json:"x,omitzero"`
	Y float64 `json:"y,omitzero"`
}

// QuestionKind says what a Question wants.
type QuestionKind string

// The first five hold the page up; the rest are offers.
const (
	AskAlert   QuestionKind = "alert"
	AskConfirm QuestionKind = "confirm"
	AskPrompt  QuestionKind = "prompt"
	AskLeave   QuestionKind = "beforeunload"
	AskLogin   QuestionKind = "login"
	AskOption  QuestionKind = "option"
	AskValue   QuestionKind = "value"
	AskFile    QuestionKind = "file"
	AskFiles   QuestionKind = "files"
	AskMenu    QuestionKind = "menu"
)

// Option is a line of a dropdown.
type Option struct {
	Label    string `json:"label"`
	Heading  bool   `json:"heading,omitzero"`
	Disabled bool   `json:"disabled,omitzero"`
	Selected bool   `json:"selected,omitzero"`
}

// Answer answers the Question with the same ID.
type Answer struct {
	ID       int      `json:"id"`
	Accept   bool     `json:"accept,omitzero"`
	Text     string   `json:"text,omitempty"`
	Password string   `json:"password,omitempty"`
	Option   int      `json:"option,omitzero"`
	Files    []string `json:"files,omitempty"`
}

// Viewport is the room that a view has.
type Viewport struct {
	// Width and Height are in the screen's pixels, of which Scale make one of the page's.
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale"`
	Dark   bool    `json:"dark,omitzero"`
}

// Pointer is a mouse event, in the page's own pixels. A drag is a move with a Button.
type Pointer struct {
	Action term.MouseAction `json:"action"`
	Button term.MouseButton `json:"button,omitzero"`
	Mods   term.Mods        `json:"mods,omitzero"`
	Clicks int              `json:"clicks,omitzero"`
	X      float64          `json:"x"`
	Y      float64          `json:"y"`
	// Right and Down are how far the wheel scrolls.
	Right float64 `json:"right,omitzero"`
	Down  float64 `json:"down,omitzero"`
}

// Drop is files let go over a page.
type Drop struct {
	Files []string `json:"files"`
	X     float64  `json:"x"`
	Y     float64  `json:"y"`
}

// Action is one of a browser's own buttons or menu items.
type Action string

// The actions.
const (
	Back       Action = "back"
	Forward    Action = "forward"
	Reload     Action = "reload"
	Stop       Action = "stop"
	ClosePopUp Action = "close-pop-up"
	Copy       Action = "copy"
	Cut        Action = "cut"
	SelectAll  Action = "selectAll"
)
