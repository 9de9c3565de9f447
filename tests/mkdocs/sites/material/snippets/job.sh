#!/bin/bash
# --8<-- [start:body]
  module load gcc
  srun ./a.out
# --8<-- [end:body]
echo done
