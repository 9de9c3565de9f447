//! Slurm's releases, and what changed in which.

use std::fmt;

/// A version of Slurm, such as 24.11.5.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(u8, u8, u8);

impl Release {
    /// The releases on which jobs were recorded, the newest first.
    pub const RECORDED: [Self; 3] = [Self(26, 5, 5), Self(24, 11, 5), Self(22, 5, 8)];

    /// Reads `24.11.5`, or `24.11` as the last of that series.
    pub fn read(text: &str) -> Option<Self> {
        let mut parts = text.trim_start_matches(|c: char| !c.is_ascii_digit()).split(['.', '-']).map(str::parse);
        Some(Self(parts.next()?.ok()?, parts.next()?.ok()?, parts.next().and_then(Result::ok).unwrap_or(u8::MAX)))
    }

    /// The recorded release that stands for this one, if this one is older or newer than all of them.
    pub fn stand_in(self) -> Option<Self> {
        let [newest, .., oldest] = Self::RECORDED;
        let series = |release: Self| (release.0, release.1);
        [newest]
            .into_iter()
            .find(|_| series(self) > series(newest))
            .or((series(self) < series(oldest)).then_some(oldest))
    }

    pub fn has(self, change: Change) -> bool {
        self >= change.since()
    }
}

impl fmt::Display for Release {
    /// The series: `24.11`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{:02}", self.0, self.1)
    }
}

macro_rules! changes {
    ($($year:literal, $month:literal, $patch:literal => { $($(#[$doc:meta])* $name:ident),* $(,)? })*) => {
        /// Something that Slurm does from some release on. Each names the function of Slurm's source that shows it,
        /// or the recording.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Change { $($($(#[$doc])* $name,)*)* }

        impl Change {
            pub fn since(self) -> Release {
                match self { $($(Self::$name)|* => Release($year, $month, $patch),)* }
            }
        }
    };
}

changes! {
    23, 2, 0 => {
        /// `--container-id`, `--extra`, `--tres-per-task`, and a value for srun's `--pty` (slurm_opt.c).
        Options2302,
        /// `--nodes=1,2,4` and `--nodes=2-8:2` (`verify_node_count`).
        NodeCountLists,
        /// `--exclusive` excludes `--oversubscribe` (`_validate_share_options`).
        ExclusiveOrOversubscribe,
        /// `--ntasks-per-core` may not exceed `--threads-per-core` (`_opt_verify`).
        TasksWithinThreads,
        /// `--cpus-per-gpu` needs a GPU (`gres_job_state_validate`).
        CpusPerGpuNeedsGpus,
        /// The controller works out the tasks, and takes a job without `--nodes` to ask for one node
        /// (`_figure_out_num_tasks`).
        ControllerCountsTasks,
        /// A `--nodelist` longer than `--nodes` is a choice of nodes (`_job_create`).
        NodeListIsChoice,
        /// AllowAccounts and DenyAccounts cover sub-accounts, and hold only where associations are enforced
        /// (`part_policy_valid_acct`).
        AccountListsUseAssociations,
    }
    23, 2, 4 => {
        /// sbatch no longer takes `--ntasks-per-node` for a count of tasks (`slurm_opt_create_job_desc`).
        TasksPerNodeIsNoCount,
    }
    23, 2, 5 => {
        /// A node offers a job without GPUs only the CPUs of its tasks (`_allocate_sc`).
        NodeOffersItsTasks,
    }
    23, 11, 0 => {
        /// `--tres-bind`, and srun's `--external-launcher` and `--treewidth`. Only sbatch keeps `--uid` and `--gid`.
        Options2311,
        /// `--gres=gres/gpu:2` and `gpu=2` are read, and `gres:gpu:2` is not (the recorded spellings).
        GresWithSlash,
        /// CPUs per GPU bound the tasks on a node, and set its least CPUs (`gres_filter_sock_core`).
        CpusPerGpuBoundTasks,
    }
    23, 11, 2 => {
        /// `--ntasks` over `--ntasks-per-node` is the number of nodes asked for (`slurm_opt_create_job_desc`).
        NodesFromTasks,
    }
    23, 11, 6 => {
        /// A partition of whole nodes no longer marks the job for the next in its list (`select_nodes`).
        WholeNodesPerPartition,
    }
    24, 5, 0 => {
        /// `--segment`, `--stepmgr`, `--resv-ports` for jobs, and `--exclusive=topo`. `--power` is gone.
        Options2405,
        /// `--cpus-per-gpu` counts towards the CPUs asked for (`_foreach_job_state_validate`).
        CpusPerGpuAreAsked,
        /// `--cpus-per-task` is a resource per task, which `--overcommit` does not share (`_validate_tres_per_task`).
        CpusAreTresPerTask,
        /// With `--gpus`, every node has at least one (`_set_max_gres`).
        GpuOnEveryNode,
    }
    24, 11, 0 => {
        /// `--oom-kill-step`. salloc loses `--get-user-env`, and srun `--cpu-bind=rank`.
        Options2411,
        /// In a directive, a backslash keeps a space in its word (the recorded spellings).
        EscapedSpaces,
        /// `--qos=a,b` (`_get_qos_info`).
        QosLists,
        /// sbatch looks at nodes even for a job that is over a partition's limits (`_select_nodes_base`).
        NodesTriedOverLimits,
        /// Tasks that do not fit the chosen CPUs wait, where they used to share them (`_dist_tasks_compute_c_b`).
        TasksMustFit,
        /// Memory per GPU replaces the default per CPU as a job starts (`_verify_node_state`).
        MemoryPerGpuAlone,
    }
    24, 11, 1 => {
        /// A job gets CPUs for the tasks that it gives, not for as many as its least CPUs hold (`_get_task_count`).
        TasksAreCounted,
        /// Cores that are kept for the system count against MaxCPUsPerNode (`_allocate_sc`).
        ReservedCoresCount,
    }
    24, 11, 4 => {
        /// MaxMemPerCPU raises the CPUs of each task, even with `--cpus-per-task` (`_valid_pn_min_mem`).
        MemoryRaisesTaskCpus,
    }
    24, 11, 6 => {
        /// A job with more CPUs than its partition has waits, under EnforcePartLimits=NO (`_select_nodes_base`).
        TooManyCpusWait,
    }
    25, 5, 0 => {
        /// sbatch's `--external` and srun's `--wait-for-children`. `--get-user-env` takes no value.
        Options2505,
        /// `--licenses='a|b'` (`license_validate`).
        LicenceChoices,
        /// DefMemPerGPU counts as memory asked for (`job_get_tres_mem`).
        DefaultGpuMemoryIsAsked,
        /// A partition's default per CPU or node beats the cluster's DefMemPerGPU (`_set_gpu_defaults`).
        PartitionMemoryBeatsGpuDefault,
        /// `--ntasks-per-node` sets the tasks to place, whatever `--ntasks` (`_get_task_count`).
        TasksPerNodeWins,
    }
    25, 5, 1 => {
        /// A job with GPUs counts the CPUs of all its tasks, even with `--overcommit` (`gres_job_state_validate`).
        GpuJobsCountTasks,
    }
    25, 5, 3 => {
        /// Undoes `ReservedCoresCount`.
        ReservedCoresCountNoMore,
    }
    25, 11, 0 => {
        /// `--consolidate-segments`, `--spread-segments`, `--resources`, and a value for `--requeue`.
        Options2511,
        /// `--sockets-per-node` and `--cores-per-socket` also cancel `--hint` (`validate_hint_option`).
        SocketsCancelHint,
        /// No node is given more tasks than the job has (`eval_nodes_select_cores`).
        NodeTasksWithinJob,
    }
    25, 11, 2 => {
        /// A job outside its partition's node counts waits, under EnforcePartLimits=NO (`_select_nodes_base`).
        TooManyNodesWait,
    }
    26, 5, 0 => {
        /// `--container-type`, `--mem-update`, `--exclusive=allocation`, an empty `--partition`, and srun's `--async`,
        /// `--ignore-signals` and `--parsable`.
        Options2605,
        /// `--gres=gpu` excludes `--gpus-per-node` (`_validate_gres_vs_gpus_per_node`).
        GresOrGpusPerNode,
        /// A job has no more nodes than tasks (`_copy_job_desc_to_job_record`).
        NodesWithinTasks,
        /// For a job of one node, `--gpus` adds up over the nodes that were tried (`_get_one_res`; the recordings of
        /// `zaratan`).
        GpusAddUpOverTries,
        /// ExclusiveTopo gives whole nodes (the changelog of 26.05).
        TopologyTakesWholeNodes,
    }
}
