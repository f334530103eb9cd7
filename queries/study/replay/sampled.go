package replay

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"example.com/hotleaf/queries/study/cursor"
)

// A Sample stands in a checkpoint for topics that hotleaf took from the user's rows, which it must not store.
type Sample struct {
	Ranges  []cursor.Originator `json:"ranges"`
	Digests []string            `json:"digests"` // one for each topic
}

func topicDigest(topic []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(topic)) }

// MarkSampled notes that the topics came from a sample of these ranges, so that a checkpoint holds only their digests.
func (c *Course) MarkSampled(from []cursor.Originator) {
	c.Sample = &Sample{Ranges: from}
	for _, topic := range c.Topics {
		c.Sample.Digests = append(c.Sample.Digests, topicDigest(topic))
	}
}

// FindTopics gives a resumed course its topics again, by sampling the same ranges.
func (c *Course) FindTopics(sample func([]cursor.Originator) ([]string, error)) error {
	if c.Sample == nil {
		return nil
	}
	topics, err := sample(c.Sample.Ranges)
	if err != nil {
		return err
	}
	byDigest := map[string][]byte{}
	for _, topic := range topics {
		byDigest[topicDigest([]byte(topic))] = []byte(topic)
	}
	c.Topics = nil
	for _, digest := range c.Sample.Digests {
		topic, found := byDigest[digest]
		if !found {
			return errors.New("the rows that the checkpoint's topics were taken from have been deleted. Run without --resume to start again")
		}
		c.Topics = append(c.Topics, topic)
	}
	return nil
}

func (c *Course) topicCount() int {
	if c.Sample != nil {
		return len(c.Sample.Digests)
	}
	return len(c.Topics)
}
