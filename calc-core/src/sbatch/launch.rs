//! How a program uses its CPUs, and the request and the commands that follow from that.

use super::{Program, write};
use crate::job::{NodeRange, Request, Shape};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parallelism {
    /// One process on each node.
    #[default]
    Process,
    Threads,
    /// An MPI rank on each CPU.
    Mpi,
    /// MPI ranks of so many threads each.
    Hybrid(u32),
}

/// Why a program cannot use a job's shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    ThreadsOverNodes,
    UnevenThreads,
}

impl Parallelism {
    pub fn request(self, shape: Shape) -> Result<Request, Mismatch> {
        let (nodes, cpus) = (shape.nodes.unwrap_or(1), shape.cpus);
        let threads = match self {
            Self::Threads if nodes > 1 => return Err(Mismatch::ThreadsOverNodes),
            Self::Process | Self::Threads => return Ok(shape.into()),
            Self::Mpi => 1,
            Self::Hybrid(threads) => threads,
        };
        let cpus = cpus.unwrap_or(threads);
        if threads == 0 || !cpus.is_multiple_of(threads) {
            return Err(Mismatch::UnevenThreads);
        }
        Ok(Request {
            nodes: Some(NodeRange::exactly(nodes)),
            ntasks_per_node: Some(cpus / threads),
            cpus_per_task: Some(threads),
            ..shape.into()
        })
    }

    /// A whole job script. srun is told the CPUs of each task, which it does not inherit in Slurm 22.05 and 23.02.
    pub fn script(self, request: &Request) -> String {
        let has_cpus = request.cpus_per_task.is_some_and(|cpus| cpus > 1);
        let threads = match self {
            Self::Process => "",
            _ if has_cpus => "export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK\n",
            _ => "export OMP_NUM_THREADS=1\n",
        };
        let cpus = if has_cpus { " --cpus-per-task=$SLURM_CPUS_PER_TASK" } else { "" };
        write::script(request, &format!("{threads}srun{cpus} ./my_program"))
    }

    /// What opens a shell in such a job. Under `srun --pty`, the shell itself would take the MPI ranks' places.
    pub fn interactive_program(self) -> Program {
        match self {
            Self::Process | Self::Threads => Program::Srun,
            Self::Mpi | Self::Hybrid(_) => Program::Salloc,
        }
    }

    pub fn interactive(self, request: &Request) -> String {
        if self.interactive_program() == Program::Srun { write::srun(request) } else { write::salloc(request) }
    }
}
