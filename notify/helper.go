//go:build unix

package notify

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"sync"
	"time"
)

// pipePatience is short because a helper that reads at all never lets its pipe fill.
const pipePatience = 200 * time.Millisecond

// Post is a line of a helper's input.
type Post struct {
	Topic, Title, Body string
}

// helper is a program that shows Posts, and prints the Topic of each one that is clicked as a JSON string.
// It starts with the first notification, again after it has died, and ends when its input does.
type helper struct {
	mu      sync.Mutex
	input   *os.File
	clicked map[string]func()
}

func (h *helper) send(program string, notification Notification) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.input == nil {
		if err := h.startLocked(program); err != nil {
			return err
		}
	}
	topic := "berth:" + notification.Topic // macOS refuses an empty one.
	h.clicked[topic] = notification.Clicked
	// It reads nothing while macOS waits for the person to allow notifications, so the pipe can fill.
	_ = h.input.SetWriteDeadline(time.Now().Add(pipePatience))
	return json.NewEncoder(h.input).Encode(Post{topic, plain(notification.Title), plain(notification.Body)})
}

func (h *helper) startLocked(program string) error {
	process := exec.Command(program)
	process.Stderr = log.Writer()
	posts, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer posts.Close()
	process.Stdin = posts
	output, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		_ = input.Close()
		return err
	}
	h.input, h.clicked = input, map[string]func(){}
	go func() {
		var topic string
		for clicks := json.NewDecoder(output); clicks.Decode(&topic) == nil; {
			h.mu.Lock()
			if clicked := h.clicked[topic]; clicked != nil {
				go clicked()
			}
			h.mu.Unlock()
		}
		_ = input.Close()
		log.Printf("the notifier has ended: %v", process.Wait())
		h.mu.Lock()
		defer h.mu.Unlock()
		h.input = nil
	}()
	return nil
}
