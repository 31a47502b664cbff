package analogy

// A Question is the proportional analogy A : B :: C : D.
type Question struct {
	// Section names the group that the question belongs to. It may be empty.
	Section string
	// A, B and C are given.
	A, B, C string
	// D is the expected answer.
	D string
}
