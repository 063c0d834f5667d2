"""With `interface`, the modules that scripts written for pqm4 import. pqrig does the work."""
