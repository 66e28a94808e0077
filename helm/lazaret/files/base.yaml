# What the pods need. The chart puts the value "config" after it, where it wins.
server:
  address: 0.0.0.0
  forward-headers-strategy: native
lazaret:
  data-dir: /var/lib/lazaret
  contracts: /etc/lazaret/contracts
  master-key: /etc/lazaret/master/master.key
