package protocol

type (
	FileFrame     struct{}
	FileInfo      struct{}
	DocumentFrame struct{}
	SidePanelInfo struct{}
)
