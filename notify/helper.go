//go:build unix

package notify

import (
	"encoding/json"
	"io"
	"log"
	"os/exec"
	"sync"
)

// Post is a line of a helper's input.
type Post struct {
	Topic, Title, Body string
}

// helper is a program that shows Posts, and prints the Topic of each one that is clicked as a JSON string.
// It starts with the first notification, again after it has died, and ends when its input does.
type helper struct {
	mu      sync.Mutex
	input   io.Writer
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
	return json.NewEncoder(h.input).Encode(Post{topic, plain(notification.Title), plain(notification.Body)})
}

func (h *helper) startLocked(program string) error {
	process := exec.Command(program)
	process.Stderr = log.Writer()
	input, _ := process.StdinPipe() // A failure to make a pipe fails Start too.
	output, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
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
