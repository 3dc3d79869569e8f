#include "formats/log/dialect.h"

const tr_dialect *const TR_DIALECTS[] = {
    &tr_dialect_amrex, &tr_dialect_cp2k,    &tr_dialect_dealii, &tr_dialect_espresso,
    &tr_dialect_gptl,  &tr_dialect_gromacs, &tr_dialect_lammps, &tr_dialect_parthenon,
    &tr_dialect_petsc, &tr_dialect_teuchos, &tr_dialect_vasp,   NULL,
};
