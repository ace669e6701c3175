"""What commands ask for, each made from frames: a matrix, draws, a data set, prices or chains."""
