from deal_agent.cli import main

main()
