package engine

// ReadAnswer returns the plans that a series has brought for the job, or its fault with the place in the file.
func (j *Job) ReadAnswer(raw []byte, fault error) (Explained, error) {
	if fault != nil {
		return nil, j.Locate(fault)
	}
	return readPlans(raw)
}
