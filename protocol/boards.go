package protocol

type (
	PadFrame  struct{}
	BoardInfo struct{}
)
