//! Claude vocabulary data for willfit.
