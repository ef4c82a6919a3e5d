import sys

from train.ablation.study import main

sys.exit(main())
