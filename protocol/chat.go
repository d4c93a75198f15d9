package protocol

type ChatFrame struct{}
