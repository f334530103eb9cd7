package engine

// ReadAnswer parses the EXPLAIN output that was fetched for the job elsewhere. If that failed, it adds the place in the file to the error.
func (j *Job) ReadAnswer(raw []byte, fault error) (Explained, error) {
	if fault != nil {
		return nil, j.Locate(fault)
	}
	return readPlans(raw)
}
