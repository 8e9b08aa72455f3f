"""Table and settings in, result out. Import from the module that does the job."""
