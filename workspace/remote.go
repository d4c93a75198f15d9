package workspace

// Remote is a machine that a window connects to over ssh.
type Remote struct {
	Host   string `json:"host"`
	InView bool   `json:"in_view,omitzero"`
}
