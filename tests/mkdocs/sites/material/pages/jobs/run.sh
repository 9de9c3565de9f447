srun hostname
