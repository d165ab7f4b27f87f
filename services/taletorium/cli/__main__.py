from taletorium.cli.main import main

main()
