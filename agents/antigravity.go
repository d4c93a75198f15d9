package agents

import (
	"bytes"
	"io"
	"os"
	"regexp"

	"berth/shell"
)

// antigravityLogVariable tells the tracker where the launch's log is.
const antigravityLogVariable = "BERTH_AGY_LOG"

// equipAntigravity gives the launch a log of its own, the one place where it names its conversation.
func equipAntigravity(p *plan) error {
	path, err := p.write("agy.log", nil)
	p.add("--log-file", path)
	p.Env = p.Env.With(antigravityLogVariable, path)
	return err
}

// streamedConversation is logged when a conversation comes on screen. Other lines name other ones.
var streamedConversation = regexp.MustCompile(`(?m)^[^\]\n]*conversation_manager\.go:\d+\] Streaming conversation ([0-9a-f][0-9a-f-]{35})\r?$`)

func followAntigravity(env shell.Env) follower {
	var read int64
	return func(int) string {
		log, err := os.Open(env.Get(antigravityLogVariable))
		if err != nil {
			return ""
		}
		defer log.Close()
		_, _ = log.Seek(read, io.SeekStart)
		news, _ := io.ReadAll(log) // What cannot be read now is read next time.
		news = news[:bytes.LastIndexByte(news, '\n')+1]
		read += int64(len(news))
		if found := streamedConversation.FindAllSubmatch(news, -1); found != nil {
			return string(found[len(found)-1][1])
		}
		return ""
	}
}
